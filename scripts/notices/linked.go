package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"runtime/debug"
)

// goPackage is the part of the output of `go list` that matters here.
type goPackage struct {
	Dir        string
	CgoFiles   []string
	EmbedFiles []string
	// Module is nil for the standard library.
	Module *goModule
}

type goModule struct {
	Path    string
	Version string
	Dir     string
	Main    bool
}

// linkedPackages lists the packages of a program, for the platform and the tags that it was built with.
func linkedPackages(build *debug.BuildInfo) ([]goPackage, error) {
	list := exec.Command("go", "list", "-deps", "-json=Dir,CgoFiles,EmbedFiles,Module")
	list.Env = os.Environ()
	list.Stderr = os.Stderr
	for _, setting := range build.Settings {
		switch setting.Key {
		case "GOOS", "GOARCH", "CGO_ENABLED":
			list.Env = append(list.Env, setting.Key+"="+setting.Value)
		case "-tags":
			list.Args = append(list.Args, "-tags", setting.Value)
		}
	}
	list.Args = append(list.Args, build.Path)
	output, err := list.Output()
	if err != nil {
		return nil, fmt.Errorf("listing the packages of %s: %w", build.Path, err)
	}

	var packages []goPackage
	decoder := json.NewDecoder(bytes.NewReader(output))
	for decoder.More() {
		var pkg goPackage
		if err := decoder.Decode(&pkg); err != nil {
			return nil, err
		}
		packages = append(packages, pkg)
	}
	return packages, nil
}
