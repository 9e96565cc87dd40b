package main

import (
	"fmt"
	"runtime"
	"runtime/debug"
)

// version is set by a release build, with -ldflags "-X main.version=...".
var version string

// release names this build. Go records a tag or a commit, where it knows one.
func release() string {
	if version != "" {
		return version
	}
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		return build.Main.Version
	}
	return "(devel)"
}

type versionCommand struct{}

func (versionCommand) Run() error {
	_, err := fmt.Printf("tacit %s %s %s/%s\n", release(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return err
}
