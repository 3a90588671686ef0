// Undefined fails if a macOS program calls something that no library of Apple's could give it. The
// linker cannot tell, since the frameworks that it is given here export nothing.
//
//	go run ./scripts/darwin/undefined PROGRAM...
package main

import (
	"debug/macho"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
)

// apples matches the names of Apple's frameworks, its Objective-C runtime and its resolver.
var apples = regexp.MustCompile(`^_+(OBJC_(META)?CLASS_\$_)?(k?(CF|CG|IO)[A-Z]|NS[A-Z]|UN[A-Z]|UCKey|Sec[A-Z]|objc_|class_|sel_|res_9_)`)

func main() {
	failed := false
	for _, program := range os.Args[1:] {
		if err := check(program); err != nil {
			fmt.Fprintf(os.Stderr, "%s: %v\n", program, err)
			failed = true
		}
	}
	if failed {
		os.Exit(1)
	}
}

func check(program string) error {
	file, err := macho.Open(program)
	if err != nil {
		return err
	}
	defer file.Close()
	var unbound []string
	for _, symbol := range file.Symtab.Syms {
		// The high byte of the description numbers the symbol's library, and zig leaves it 0 for none.
		const undefinedExternal = 1
		if symbol.Type == undefinedExternal && symbol.Desc>>8 == 0 {
			unbound = append(unbound, symbol.Name)
		}
	}
	if len(unbound) == 0 {
		return errors.New("no call to a framework was found, so this check no longer reads the linker's output")
	}
	strangers := slices.DeleteFunc(unbound, apples.MatchString)
	if len(strangers) > 0 {
		return fmt.Errorf("nothing defines %v", strangers)
	}
	return nil
}
