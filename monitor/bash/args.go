package bash

import (
	"path"
	"slices"
	"strings"
)

// arguments are those of one program, sorted into options and operands.
type arguments struct {
	// options holds each option as "-r" or "--force", and values what it was given.
	options, values []string
	operands        []string
}

// parse sorts arguments. valued lists the options that take a value, between spaces. With leading
// set, options end at the first operand, as they do for a program that runs another.
func parse(args []string, valued string, leading bool) (a arguments) {
	for i := 0; i < len(args); i++ {
		arg := args[i]
		switch {
		case arg == "--":
			a.operands = append(a.operands, args[i+1:]...)
			return a
		case len(arg) < 2 || arg[0] != '-':
			if leading {
				a.operands = args[i:]
				return a
			}
			a.operands = append(a.operands, arg)
			continue
		}
		for rest := arg[1:]; rest != ""; {
			option := "-" + rest[:1]
			var value string
			var given bool
			rest = rest[1:]
			if arg[1] == '-' {
				option, value, given = strings.Cut(arg, "=")
				rest = ""
			}
			if oneOf(option, valued) && !given {
				value = rest
				rest = ""
				if value == "" && i+1 < len(args) {
					i++
					value = args[i]
				}
			}
			a.options = append(a.options, option)
			a.values = append(a.values, value)
		}
	}
	return a
}

// has reports whether any option of a list was given.
func (a arguments) has(list string) bool { return anyOf(a.options, list) }

// all gives the values of the options of a list.
func (a arguments) all(list string) (values []string) {
	for i, option := range a.options {
		if oneOf(option, list) {
			values = append(values, a.values[i])
		}
	}
	return values
}

// oneOf reports whether word is in a list that has spaces between its words.
func oneOf(word, list string) bool {
	if word == "" || !strings.Contains(list, word) {
		return false
	}
	for item := range strings.SplitSeq(list, " ") {
		if item == word {
			return true
		}
	}
	return false
}

func anyOf(words []string, list string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return oneOf(word, list) })
}

// at gives an argument, or nothing if there are too few.
func at(args []string, i int) string {
	if i < 0 || i >= len(args) {
		return ""
	}
	return args[i]
}

// from gives the arguments from an index on.
func from(args []string, i int) []string { return args[min(i, len(args)):] }

// program gives the name of a program without its folder, its version or the suffix of Windows.
func program(arg string) string {
	name := path.Base(strings.ReplaceAll(arg, `\`, "/"))
	name, _, _ = strings.Cut(name, "@")
	if oneOf(path.Ext(name), ".exe .cmd .bat") {
		name = name[:len(name)-4]
	}
	if strings.TrimRight(name, "0123456789.") == "python" || name == "py" {
		return "python"
	}
	return name
}
