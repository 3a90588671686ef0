// Typecheck checks this module's Go code for other platforms, cgo files included, with no C
// compiler or SDK for them. Names from C are taken on trust.
//
//	go run ./scripts/typecheck darwin/arm64 windows/amd64
package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"strings"

	"golang.org/x/tools/go/packages"
)

func main() {
	failed := false
	for _, platform := range os.Args[1:] {
		faults := check(platform)
		for _, fault := range faults {
			fmt.Fprintf(os.Stderr, "%s: %v\n", platform, fault)
		}
		if len(faults) > 0 {
			failed = true
		} else {
			fmt.Println(platform, "type-checks")
		}
	}
	if failed {
		os.Exit(1)
	}
}

// imports resolves one package's import paths to packages that are already checked.
type imports map[string]*packages.Package

func (i imports) Import(path string) (*types.Package, error) {
	if pkg := i[path]; pkg != nil {
		return pkg.Types, nil
	}
	return nil, fmt.Errorf("no package %s", path)
}

// check gives the errors in this module's code on a platform. Other modules are checked only for the
// types that they declare.
func check(platform string) (faults []error) {
	goos, goarch, _ := strings.Cut(platform, "/")
	programs, err := packages.Load(&packages.Config{
		Mode: packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps | packages.NeedModule,
		Env:  append(os.Environ(), "GOOS="+goos, "GOARCH="+goarch, "CGO_ENABLED=1"),
	}, "./cmd/...")
	if err != nil {
		return []error{err}
	}
	positions := token.NewFileSet()
	// Visit comes to a package after all that it imports.
	packages.Visit(programs, nil, func(pkg *packages.Package) {
		if pkg.PkgPath == "unsafe" {
			pkg.Types = types.Unsafe
			return
		}
		ours := pkg.Module != nil && pkg.Module.Main
		report := func(err error) {
			if ours {
				faults = append(faults, err)
			}
		}
		for _, err := range pkg.Errors {
			report(err)
		}
		var files []*ast.File
		for _, name := range pkg.GoFiles {
			file, err := parser.ParseFile(positions, name, nil, parser.SkipObjectResolution)
			if err != nil {
				report(err)
				continue
			}
			files = append(files, file)
		}
		config := types.Config{
			Importer:         imports(pkg.Imports),
			FakeImportC:      true,
			IgnoreFuncBodies: !ours,
			Error:            report,
			Sizes:            types.SizesFor("gc", goarch),
		}
		pkg.Types, _ = config.Check(pkg.PkgPath, positions, files, nil) // Every error has gone to report.
	})
	return faults
}
