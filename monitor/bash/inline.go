package bash

import (
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/lazy"
)

// maxNamed bounds the files that one script is taken to write.
const maxNamed = 64

var (
	// writing is a call that changes a file, in Python, JavaScript, Ruby, Perl or PHP.
	writing = lazy.Regexp(`\bopen ?\([^\n]*?, *(mode *= *)?["']([wax]|r\+|>)|\.open\(["'][wax]|\.write_(text|bytes)\(|\b(write|append)(Text)?File(Sync)?\(|\b(File|IO|Bun)\.write\(|` +
		`file_put_contents\(|\bshutil\.(copy|move|rmtree)|\bos\.(remove|rename|replace)\(|\b(unlink|rm|rename|copyFile)Sync\(|\.unlink\(|inplace *= *True`)
	quotedFile = lazy.Regexp(`["'\x60]([\w./*@~-]*\w\.\w+)["'\x60]`)
	replacing  = lazy.Regexp(`\.(replace|replaceAll|g?sub!?|subn)\(`)
	launching  = lazy.Regexp(`subprocess|os\.system|child_process|\b(pytest|unittest)\.(main|TextTestRunner)|node:test`)

	powerShellWriting = lazy.Regexp(`(?im)(\b(Set-Content|Add-Content|Out-File|Remove-Item|WriteAllText)\b|[^2]>)[^|;\n]*`)
	bareFile          = lazy.Regexp(`[\w./\\:-]*\w\.\w+`)
)

// inlineScript gives the code that an interpreter gets as an argument or as its input.
func inlineScript(name string, args []string, input string) (code string, isInline bool) {
	if !oneOf(name, "python node bun tsx ruby perl php") {
		return "", false
	}
	options := "-e -E -p --eval"
	switch name {
	case "python":
		options = "-c"
	case "php":
		options = "-r"
	}
	a := parse(args, options, true)
	if a.has(options) {
		return strings.Join(a.all(options), "\n"), true
	}
	readsInput := len(a.operands) == 0 || a.operands[0] == "-"
	return input, readsInput && known(input) != ""
}

// script reads code in another language, which gets those arguments. It looks only for signs.
func (r *reader) script(code string, args []string) {
	r.Opaque = true
	var given []string
	for _, arg := range args {
		if arg != code && len(arg) < maxValue {
			given = append(given, `"`+arg+`"`)
		}
	}
	for _, act := range Rewrites(code+"\n"+strings.Join(given, " "), r.dir) {
		r.add(act)
	}
	if launching().MatchString(code) {
		r.add(Act{Kind: MayTest, Detail: "a script"})
	}
}

// Rewrites gives a Rewrite for each file that a script may write when it runs in the folder dir. For
// a script that writes files but names none, it gives one with no Path.
func Rewrites(code, dir string) (acts []Act) {
	var targets []string
	allNamed := true
	for line := range strings.Lines(code) {
		if writing().MatchString(line) {
			named := quotedFiles(line)
			targets = append(targets, named...)
			allNamed = allNamed && len(named) > 0
		}
	}
	if !allNamed {
		targets = quotedFiles(code)
	} else if len(targets) == 0 {
		return nil
	}
	return rewritesOf(targets, dir, replacing().MatchString(code))
}

func quotedFiles(code string) (names []string) {
	for _, found := range quotedFile().FindAllStringSubmatch(code, maxNamed) {
		names = append(names, found[1])
	}
	return names
}

func rewritesOf(names []string, dir string, inPlace bool) (acts []Act) {
	if len(names) == 0 || known(dir) == "" {
		return []Act{{Kind: Rewrite}}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names[:min(len(names), maxNamed)]) {
		acts = append(acts, Act{Kind: Rewrite, Path: Resolve(dir, name), InPlace: inPlace})
	}
	return acts
}

// patch reads the diff that patch or git apply gets as its input. The text does not say where its
// paths start, or which hunks apply.
func (r *reader) patch(diff string) {
	r.Opaque = true
	files := strings.Split("\n"+known(diff), "\n+++ ")[1:]
	if len(files) == 0 {
		r.add(Act{Kind: Rewrite})
	}
	for _, file := range files {
		header, hunks, _ := strings.Cut(file, "\n")
		name, _, _ := strings.Cut(strings.TrimPrefix(header, "b/"), "\t")
		var added, removed strings.Builder
		for line := range strings.Lines(hunks) {
			if line[0] == '+' {
				added.WriteString(line[1:])
			} else if line[0] == '-' && !strings.HasPrefix(line, "--- ") {
				removed.WriteString(line[1:])
			}
		}
		r.touch(Act{Kind: Rewrite, InPlace: true, Added: added.String(), Removed: removed.String()}, name)
	}
}

// ReadPowerShell is Read for a language that is not parsed. It finds the runs of tests, which look
// the same in any shell, and the files that the command may write.
func ReadPowerShell(command, dir string) Script {
	command = command[:min(len(command), MaxLength)]
	slashed := strings.ReplaceAll(command, `\`, "/")
	posix := Read(strings.TrimPrefix(slashed, "& "), dir, "")
	isPiped := strings.Contains(command, "|")
	script := Script{Opaque: true, TestsDecide: posix.TestsDecide, Quotes: posix.Quotes, Tail: isPiped, Filtered: isPiped}
	for _, write := range powerShellWriting().FindAllString(slashed, maxNamed) {
		if names := bareFile().FindAllString(write, maxNamed); len(names) > 0 {
			script.Acts = append(script.Acts, rewritesOf(names, Slashed(dir), false)...)
		}
	}
	for _, act := range posix.Acts {
		if act.RunsTests() {
			script.Acts = append(script.Acts, act)
		}
	}
	if len(posix.Calls) == 0 {
		script.Acts = append(script.Acts, Act{Kind: MayTest, Detail: command})
	}
	return script
}
