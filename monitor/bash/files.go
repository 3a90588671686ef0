package bash

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// changeFiles reads the programs that write, move and delete files.
func (r *reader) changeFiles(name string, args []string, input string) {
	switch name {
	case "rm", "unlink", "shred", "rimraf", "trash":
		if a := parse(args, "", false); !a.has("--help --version") {
			r.touch(Act{Kind: Delete}, a.operands...)
		}
	case "tee":
		a := parse(args, "", false)
		act := Act{Kind: Replace, Added: known(input)}
		if a.has("-a --append") {
			act.Kind = Append
		}
		r.touch(act, a.operands...)
	case "touch":
		r.touch(Act{Kind: Append}, parse(args, "-d -r -t", false).operands...)
	case "truncate":
		r.touch(Act{Kind: Modify}, parse(args, "-s -r --size", false).operands...)
	case "mkdir":
		r.touch(Act{Kind: Make}, parse(args, "-m", false).operands...)
	case "go", "gcc", "g++", "cc", "clang", "rustc":
		if output := slices.Index(args, "-o"); output >= 0 {
			r.touch(Act{Kind: Make}, at(args, output+1))
		}
	case "cp", "mv", "install", "ln":
		r.copy(name, args)
	case "sed", "gsed", "perl":
		r.substitute(name, args)
	case "dd":
		for _, arg := range args {
			if target, named := strings.CutPrefix(arg, "of="); named {
				r.touch(Act{Kind: Replace}, target)
			}
		}
	case "curl":
		r.download(parse(args, "-o --output -H -d -X -u -w -A", false).all("-o --output"))
	case "wget":
		r.download(parse(args, "-O --output-document", false).all("-O --output-document"))
	}
}

func (r *reader) download(targets []string) {
	r.touch(Act{Kind: Replace}, slices.DeleteFunc(targets, func(target string) bool { return target == "-" })...)
}

func (r *reader) copy(name string, args []string) {
	a := parse(args, "-t --target-directory -S --suffix -m -o -g", false)
	sources := a.operands
	target := at(a.all("-t --target-directory"), 0)
	intoFolder := target != ""
	if !intoFolder {
		makesFolders := name == "install" && a.has("-d")
		if len(sources) < 2 || makesFolders {
			return
		}
		target = sources[len(sources)-1]
		sources = sources[:len(sources)-1]
		intoFolder = !a.has("-T") && (len(sources) > 1 || r.isFolder(target, sources[0]))
	}
	for _, source := range sources {
		if name == "mv" {
			r.touch(Act{Kind: Move}, source)
		}
		if intoFolder {
			r.touch(Act{Kind: Replace}, target+"/"+path.Base(source))
		} else {
			r.touch(Act{Kind: Replace}, target)
		}
	}
}

// isFolder says whether the target of a copy is a folder. With no disk to look at, a name that has
// no extension is taken for one when the source has one.
func (r *reader) isFolder(target, source string) bool {
	extension := func(name string) bool { return strings.Contains(path.Base(name), ".") }
	folder := r.resolve(target)
	r.spend(len(r.Acts))
	writtenAsFolder := strings.HasSuffix(target, "/") || oneOf(path.Base(target), ". ..")
	manySources := strings.ContainsAny(source, "*?")
	wellKnown := folder == "/tmp" || folder == r.variable("HOME")
	madeEarlier := slices.ContainsFunc(r.Acts, func(act Act) bool { return act.Kind == Make && act.Path == folder })
	dropsExtension := strings.TrimSuffix(path.Base(source), path.Ext(source)) == path.Base(target)
	looksLikeFolder := extension(source) && !extension(target) && !dropsExtension
	return writtenAsFolder || manySources || wellKnown || madeEarlier || looksLikeFolder
}

// substitute reads sed -i and perl -i.
func (r *reader) substitute(name string, args []string) {
	var plain []string
	for i, arg := range args {
		// The suffix of a backup comes joined to -i or, on macOS, after it.
		if before, _, suffixed := strings.Cut(arg, "i."); suffixed && len(before) < 4 && strings.HasPrefix(before, "-") {
			arg = before + "i"
		} else if at(args, i-1) == "-i" && (arg == "" || oneOf(arg, ".bak .orig")) {
			continue
		}
		plain = append(plain, arg)
	}
	valued := "-e -f --expression --file"
	if name == "perl" {
		valued = "-e -E -M -I"
	}
	a := parse(plain, valued, false)
	if !a.has("-i --in-place") {
		return
	}
	scripts := a.all("-e --expression")
	files := a.operands
	if !a.has(valued) && len(files) > 0 {
		scripts = files[:1]
		files = files[1:]
	}
	act := Act{Kind: Modify}
	for _, script := range scripts[:min(len(scripts), 16)] {
		removed, added := substitution(known(script))
		act.Removed += removed + "\n"
		act.Added += added + "\n"
	}
	r.touch(act, files...)
}

// substitution gives the text that a sed command takes out and puts in, roughly.
func substitution(script string) (removed, added string) {
	plain := strings.NewReplacer(`\n`, "\n", `\`, "").Replace
	command := strings.TrimLeft(script, "0123456789,$ ")
	if address, isPattern := strings.CutPrefix(command, "/"); isPattern {
		removed, command, _ = strings.Cut(address, "/")
		command = strings.TrimSpace(command)
	}
	if len(command) < 2 {
		return plain(removed), ""
	}
	if parts := strings.Split(command[2:], command[1:2]); command[0] == 's' && len(parts) > 2 {
		return plain(parts[0]), plain(parts[1])
	}
	if strings.IndexByte("iac", command[0]) >= 0 {
		return "", plain(strings.TrimPrefix(command[1:], `\`))
	}
	return "", ""
}

// find names what it finds by patterns, such as "logs/**/*.tmp", which it returns one to a line.
func (r *reader) find(args []string) string {
	start := slices.IndexFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") || oneOf(arg, "( !") })
	if start < 0 {
		start = len(args)
	}
	roots, expression := args[:start], args[start:]
	if len(roots) == 0 {
		roots = []string{"."}
	}
	var patterns, found []string
	for i, arg := range expression {
		if oneOf(arg, "-name -iname") && !oneOf(at(expression, i-1), "! -not") && at(expression, i+2) != "-prune" {
			patterns = append(patterns, at(expression, i+1))
		}
	}
	for _, root := range roots {
		for i := range max(len(patterns), 1) {
			if name := root + "/**/" + cmp.Or(at(patterns, i), "*"); r.spend(len(name) + stepCost) {
				found = append(found, name)
			}
		}
	}

	if slices.Contains(expression, "-delete") {
		r.touch(Act{Kind: Delete}, found...)
	}
	if i := slices.IndexFunc(expression, func(arg string) bool { return oneOf(arg, "-exec -execdir") }); i >= 0 {
		command := expression[i+1:]
		if end := slices.IndexFunc(command, func(arg string) bool { return oneOf(arg, "; +") }); end >= 0 {
			r.each(command[:end], "{}", found)
		}
	}
	return strings.Join(found, "\n")
}
