package reference

import (
	"iter"
	"path"
	"strings"

	"go.yaml.in/yaml/v4"
)

// node is a part of the description, with its references followed. It is read as
// YAML because OpenAPI libraries lose the order in which the author put paths
// and fields. A part that is absent is a node with nothing in it.
type node struct {
	root, at *yaml.Node
	// name is that of the component which a reference led to, or "".
	name string
}

func rootOf(document *yaml.Node) node {
	if len(document.Content) == 0 {
		return node{}
	}
	return node{root: document.Content[0], at: document.Content[0]}
}

func (n node) child(at *yaml.Node) node {
	child := node{root: n.root, at: at}
	if ref := child.text("$ref"); ref != "" {
		child = node{root: n.root, at: n.root}
		for key := range strings.SplitSeq(strings.TrimPrefix(ref, "#/"), "/") {
			child = child.get(key)
		}
		child.name = path.Base(ref)
	}
	return child
}

func (n node) exists() bool { return n.at != nil }

func (n node) content(kind yaml.Kind) []*yaml.Node {
	if n.at == nil || n.at.Kind != kind {
		return nil
	}
	return n.at.Content
}

func (n node) get(key string) node {
	pairs := n.content(yaml.MappingNode)
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i].Value == key {
			return n.child(pairs[i+1])
		}
	}
	return node{}
}

func (n node) text(key string) string {
	if value := n.get(key); value.exists() {
		return value.at.Value
	}
	return ""
}

func (n node) entries() iter.Seq2[string, node] {
	return func(yield func(string, node) bool) {
		pairs := n.content(yaml.MappingNode)
		for i := 0; i < len(pairs); i += 2 {
			if !yield(pairs[i].Value, n.child(pairs[i+1])) {
				return
			}
		}
	}
}

func (n node) first() (string, node) {
	for key, value := range n.entries() {
		return key, value
	}
	return "", node{}
}

func (n node) items() (items []node) {
	for _, item := range n.content(yaml.SequenceNode) {
		items = append(items, n.child(item))
	}
	return items
}

func (n node) texts(key string) (texts []string) {
	for _, item := range n.get(key).items() {
		texts = append(texts, item.at.Value)
	}
	return texts
}
