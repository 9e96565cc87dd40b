package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

// Each script hands the words so far to `tacit complete`, and offers files if that prints nothing.
var completionScripts = map[string]string{
	"bash": `_tacit() { COMPREPLY=($(tacit complete -- "${COMP_WORDS[@]:1:COMP_CWORD}")); }
complete -o default -F _tacit tacit
`,
	"zsh": `#compdef tacit
_tacit() {
  local -a found=(${(f)"$(tacit complete -- "${(@)words[2,CURRENT]}")"})
  if (( $#found )); then compadd -a found; else _files; fi
}
if [[ $funcstack[1] == _tacit ]]; then _tacit; else compdef _tacit tacit; fi
`,
	"fish": `function __tacit_complete
    set -l last (commandline -ct)
    tacit complete -- (commandline -opc)[2..] "$last"
end
complete -c tacit -f -n 'count (__tacit_complete) >/dev/null' -a '(__tacit_complete)'
`,
}

func (c *completionCommand) Run() error {
	_, err := fmt.Print(completionScripts[c.Shell])
	return err
}

type completeCommand struct {
	Words []string `arg:"" help:"The words so far. The last is the one to complete, and may be empty."`
}

func (c *completeCommand) Run(parsed *kong.Context) error {
	earlier, begun := c.Words[:len(c.Words)-1], c.Words[len(c.Words)-1]
	for _, word := range nextWords(parsed.Model.Node, earlier, strings.HasPrefix(begun, "-")) {
		if word != "" && strings.HasPrefix(word, begun) {
			if _, err := fmt.Println(word); err != nil {
				return err
			}
		}
	}
	return nil
}

// nextWords returns what may follow some words: a flag's values, flags, or commands and arguments.
func nextWords(command *kong.Node, earlier []string, wantFlag bool) (words []string) {
	previous := ""
	for _, word := range earlier {
		named := func(child *kong.Node) bool { return child.Name == word }
		if i := slices.IndexFunc(command.Children, named); i >= 0 && word != "help" {
			command = command.Children[i]
		}
		if word != "=" { // bash makes three words of --flag=value
			previous = word
		}
	}
	for _, flag := range slices.Concat(command.AllFlags(true)...) {
		if previous == "--"+flag.Name && !flag.IsBool() {
			return flag.EnumSlice()
		}
		if wantFlag {
			words = append(words, "--"+flag.Name)
		}
	}
	for _, child := range command.Children {
		if !child.Hidden {
			words = append(words, child.Name)
		}
	}
	for _, argument := range command.Positional {
		words = append(words, argument.EnumSlice()...)
	}
	return words
}
