package main

import (
	"maps"
	"path"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
)

// A component is something that others wrote and a program includes: the Go runtime, a module or a
// font. It is listed once, however many packages and programs bring it in.
type component struct {
	title    string
	programs []string
	notices  []notice
}

// A notice is a text that must go with a component. Its source says where the text was found.
type notice struct {
	source string
	text   string
}

// inventory holds components by their titles.
type inventory map[string]*component

// collect gives the components of the programs, sorted by title.
func collect(builds []*debug.BuildInfo) ([]*component, error) {
	found := inventory{}
	for _, build := range builds {
		packages, err := linkedPackages(build)
		if err != nil {
			return nil, err
		}
		if err := found.addProgram(build, packages); err != nil {
			return nil, err
		}
	}
	return slices.SortedFunc(maps.Values(found), func(a, b *component) int {
		return strings.Compare(a.title, b.title)
	}), nil
}

func (inv inventory) addProgram(build *debug.BuildInfo, packages []goPackage) error {
	program := path.Base(build.Path)
	for _, pkg := range packages {
		if pkg.Module == nil {
			continue
		}
		if err := inv.addFonts(program, pkg); err != nil {
			return err
		}
		if pkg.Module.Main {
			continue
		}
		notices, err := packageNotices(pkg)
		if err != nil {
			return err
		}
		inv.add(program, "Module "+pkg.Module.Path+" "+pkg.Module.Version, notices)
	}
	notices, err := runtimeNotices(packages)
	if err != nil {
		return err
	}
	inv.add(program, "Go runtime and standard library "+build.GoVersion, notices)
	return nil
}

func (inv inventory) addFonts(program string, pkg goPackage) error {
	for _, file := range pkg.EmbedFiles {
		if !isFont(file) {
			continue
		}
		notices, err := fontNotices(filepath.Join(pkg.Dir, file), pkg.Module)
		if err != nil {
			return err
		}
		inv.add(program, "Font "+path.Base(file)+", from "+pkg.Module.Path, notices)
	}
	return nil
}

func (inv inventory) add(program, title string, notices []notice) {
	c := inv[title]
	if c == nil {
		c = &component{title: title}
		inv[title] = c
	}
	if !slices.Contains(c.programs, program) {
		c.programs = append(c.programs, program)
	}
	for _, n := range notices {
		if !slices.Contains(c.notices, n) {
			c.notices = append(c.notices, n)
		}
	}
}
