// Notices prints the licences of all that is linked into some built programs: the Go runtime, each
// module with the C code that it bundles, and each embedded font. It fails if one has no licence.
//
//	go run ./scripts/notices bin/pitwall bin/pitwall-window
//
// It runs from the root of the clone that the programs were built from. They may be for any OS.
package main

import (
	"debug/buildinfo"
	"fmt"
	"log"
	"os"
	"runtime/debug"
	"strings"
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("notices: ")
	if len(os.Args) < 2 {
		log.Fatal("name at least one built program")
	}
	var builds []*debug.BuildInfo
	for _, program := range os.Args[1:] {
		build, err := buildinfo.ReadFile(program)
		if err != nil {
			log.Fatal(err)
		}
		builds = append(builds, build)
	}
	components, err := collect(builds)
	if err != nil {
		log.Fatal(err)
	}
	if _, err := os.Stdout.WriteString(format(components)); err != nil {
		log.Fatal(err)
	}
}

// format writes a list of the components, and then the notices of each.
func format(components []*component) string {
	var out strings.Builder
	out.WriteString("Third-party notices\n\n")
	out.WriteString("Pitwall's programs include the software and fonts below, each under its own licence.\n\n")
	for _, c := range components {
		fmt.Fprintf(&out, "  %s\n", c.title)
	}
	rule := strings.Repeat("=", 80)
	for _, c := range components {
		fmt.Fprintf(&out, "\n%s\n%s\nIncluded in: %s\n%s\n", rule, c.title, strings.Join(c.programs, ", "), rule)
		for _, n := range c.notices {
			fmt.Fprintf(&out, "\n--- %s\n\n%s\n", n.source, strings.Trim(n.text, "\r\n"))
		}
	}
	return out.String()
}
