package main

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	// licenceName matches the name of a file that grants a licence.
	licenceName = regexp.MustCompile(`(?i)^(licen[cs]e|copying)([-_.].*)?$`)
	// companionName matches the name of a file that goes with a licence, but is not enough alone.
	companionName = regexp.MustCompile(`(?i)^(notice|patents|copyright)([-_.].*)?$`)
)

// runtimeLicenceModule has the same LICENSE and PATENTS as Go itself. They are not read from GOROOT,
// because some packagers of Go move them out of it.
const runtimeLicenceModule = "golang.org/x/sys"

// runtimeNotices gives the licence of the Go runtime and the standard library.
func runtimeNotices(packages []goPackage) ([]notice, error) {
	for _, pkg := range packages {
		if pkg.Module != nil && pkg.Module.Path == runtimeLicenceModule {
			return packageNotices(goPackage{Dir: pkg.Module.Dir, Module: pkg.Module})
		}
	}
	return nil, fmt.Errorf("found no licence for the Go runtime, since %s is not linked", runtimeLicenceModule)
}

// packageNotices reads the licence files that cover a package: those in its folder, and in each folder
// above it in its module. For a package with C code it also reads those in the folders below, where a
// bundled library such as GLFW keeps its own.
func packageNotices(pkg goPackage) ([]notice, error) {
	module := os.DirFS(pkg.Module.Dir)
	relative, err := filepath.Rel(pkg.Module.Dir, pkg.Dir)
	if err != nil {
		return nil, err
	}
	own := filepath.ToSlash(relative)
	covers := func(dir string) bool {
		if isWithin(own, dir) {
			return true
		}
		return len(pkg.CgoFiles) > 0 && isWithin(dir, own) && path.Base(dir) != "testdata"
	}

	var notices []notice
	err = fs.WalkDir(module, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && !covers(name) {
			return fs.SkipDir
		}
		if entry.IsDir() || !isNoticeFile(entry.Name()) {
			return nil
		}
		text, err := fs.ReadFile(module, name)
		notices = append(notices, notice{source: name, text: string(text)})
		return err
	})
	if err != nil {
		return nil, err
	}

	licensesPackage := func(n notice) bool {
		return isWithin(own, path.Dir(n.source)) && licenceName.MatchString(path.Base(n.source)) && strings.TrimSpace(n.text) != ""
	}
	if !slices.ContainsFunc(notices, licensesPackage) {
		return nil, fmt.Errorf("found no licence for the module %s in %s", pkg.Module.Path, pkg.Module.Dir)
	}
	return notices, nil
}

func isNoticeFile(name string) bool {
	if path.Ext(name) == ".go" {
		return false
	}
	return licenceName.MatchString(name) || companionName.MatchString(name)
}

// isWithin reports whether dir is parent, or a folder below it. Both are relative to a module's root.
func isWithin(dir, parent string) bool {
	return parent == "." || dir == parent || strings.HasPrefix(dir, parent+"/")
}
