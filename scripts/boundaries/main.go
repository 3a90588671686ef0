// Boundaries is the part of `make lint` that holds two rules of the architecture, which no stock
// linter can: a source uses only those that run before it, and only its client package knows
// Claude Code's names. It checks the module in the current folder, less its tests.
package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
)

const module = "github.com/pitwall-tray/pitwall/"

func main() {
	breaches, err := check(os.DirFS("."))
	if err != nil {
		breaches = append(breaches, err.Error())
	}
	for _, breach := range breaches {
		fmt.Fprintln(os.Stderr, breach)
	}
	if len(breaches) > 0 {
		os.Exit(1)
	}
}

// A report is given each node that breaks a rule.
type report func(node ast.Node, problem string)

func check(root fs.FS) (breaches []string, err error) {
	positions := token.NewFileSet()
	files, err := parseAll(root, positions)
	if err != nil {
		return nil, err
	}
	if files[wiringFile] == nil {
		return nil, fmt.Errorf("there is no %s here", wiringFile)
	}
	add := func(node ast.Node, problem string) {
		breaches = append(breaches, fmt.Sprintf("%s: %s", positions.Position(node.Pos()), problem))
	}
	order := sourceOrder(files[wiringFile])
	for _, name := range slices.Sorted(maps.Keys(files)) {
		checkOrder(path.Dir(name), files[name], order, add)
		checkNames(path.Dir(name), files[name], add)
	}
	return breaches, nil
}

// parseAll reads the programs' code for every OS.
func parseAll(root fs.FS, positions *token.FileSet) (map[string]*ast.File, error) {
	files := map[string]*ast.File{}
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		top, _, _ := strings.Cut(name, "/")
		switch {
		case err != nil:
			return err
		case entry.IsDir() && !slices.Contains([]string{".", "cmd", "monitor", "ui"}, top):
			return fs.SkipDir
		case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		text, err := fs.ReadFile(root, name)
		if err != nil {
			return err
		}
		files[name], err = parser.ParseFile(positions, name, text, parser.SkipObjectResolution)
		return err
	})
	return files, err
}

// importedDir is the folder of an imported package of this module, or empty for any other.
func importedDir(spec *ast.ImportSpec) string {
	dir, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module)
	if !ours {
		return ""
	}
	return dir
}
