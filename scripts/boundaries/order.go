package main

import (
	"go/ast"
	"go/types"
	"path"
	"slices"
	"strings"
)

// wiringFile adds the sources to the engine. It is the only list of them.
const wiringFile = "monitor/monitor.go"

// sourceOrder lists the folders of the packages whose constructors are given to engine.Add, in that order.
func sourceOrder(wiring *ast.File) (order []string) {
	dirs := map[string]string{}
	for _, spec := range wiring.Imports {
		dirs[path.Base(importedDir(spec))] = importedDir(spec)
	}
	ast.Inspect(wiring, func(node ast.Node) bool {
		if call, isCall := node.(*ast.CallExpr); isCall && types.ExprString(call.Fun) == "engine.Add" {
			pkg, _, _ := strings.Cut(types.ExprString(call.Args[2]), ".")
			order = append(order, dirs[pkg])
		}
		return true
	})
	return order
}

// checkOrder reports a source that imports a later one.
func checkOrder(dir string, file *ast.File, order []string, report report) {
	own := slices.Index(order, dir)
	if own < 0 {
		return
	}
	for _, spec := range file.Imports {
		if other := importedDir(spec); slices.Index(order, other) > own {
			report(spec, other+" runs after "+dir+", and data flows down only")
		}
	}
}
