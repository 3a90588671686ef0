package client

import (
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/pitwall-tray/pitwall/monitor/redact"
)

// A ShellLine runs a client from any folder, in a POSIX shell or on Windows in PowerShell.
type ShellLine struct {
	Dir string
	// Variable, if there is one, is set to Value.
	Variable, Value string
	// Program is given as it is, and Argument is quoted.
	Program, Argument string
}

func (l ShellLine) String() string {
	enter := "cd " + quoteForShell(l.Dir) + " && "
	set := l.Variable + "=" + quoteForShell(l.Value) + " "
	if runtime.GOOS == "windows" {
		enter = "cd " + quoteForShell(l.Dir) + "; "
		set = "$env:" + l.Variable + "=" + quoteForShell(l.Value) + "; "
	}
	if l.Variable == "" {
		set = ""
	}
	return enter + set + l.Program + " " + quoteForShell(l.Argument)
}

func quoteForShell(text string) string {
	if runtime.GOOS == "windows" {
		return "'" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’").Replace(redact.Plain(text)) + "'"
	}
	quoted, _ := syntax.Quote(text, syntax.LangBash) // Only a NUL cannot be quoted.
	return quoted
}
