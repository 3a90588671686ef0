package bash

import (
	"path"
	"strings"
)

// call reads one simple command, and returns what the text says that it prints.
func (r *reader) call(args []string, input string) (output string) {
	if len(args) == 0 || !r.spend(stepCost+16*len(args)) {
		return unknown
	}
	if body := r.functions[args[0]]; body != nil {
		delete(r.functions, args[0]) // One level of a recursion shows all that it does.
		defer func() { r.functions[args[0]] = body }()
		return r.stmt(body, input)
	}
	name, rest := program(args[0]), args[1:]
	if inner := r.unwrap(name, rest); len(inner) > 0 {
		return r.call(inner, input)
	}
	r.Calls = append(r.Calls, append([]string{name}, rest...))
	r.TestsDecide = false
	r.succeeds = oneOf(name, dependable)

	switch name {
	case "cd", "pushd", "popd":
		r.changeDir(name, parse(rest, "", true).operands)
		return ""
	case "exit":
		r.exit(rest)
	case "read", "unset":
		for _, variable := range rest {
			delete(r.vars, variable)
		}
	case "bash", "sh", "zsh", "dash":
		return r.shell(rest, input)
	case "eval":
		return r.source(strings.Join(rest, " "))
	case "xargs":
		r.xargs(rest, input)
	case "find":
		return r.find(rest)
	case "git":
		r.git(rest, input)
	default:
		r.program(name, args, input)
		return r.printed(name, rest, input)
	}
	return unknown
}

// unwrap gives the command that a wrapper runs, or nothing for another program.
func (r *reader) unwrap(name string, args []string) []string {
	after := func(valued string, skip int) []string {
		return from(parse(args, valued, true).operands, skip)
	}
	switch name {
	case "sudo", "doas", "env", "cross-env":
		inner := after("-u -g -C --user --unset", 0)
		for len(inner) > 0 && strings.Contains(inner[0], "=") {
			if variable, value, _ := strings.Cut(inner[0], "="); skipsHooks(variable, value) && program(at(inner, 1)) == "git" {
				r.vars[variable] = value
			}
			inner = inner[1:]
		}
		return inner
	case "command":
		if !anyOf(args, "-v -V") {
			return after("", 0)
		}
	case "nohup", "exec", "time", "nice", "stdbuf", "setsid", "xvfb-run", "dotenv", "caffeinate", "c8", "nyc":
		return after("-n -s -e -o -r --reporter", 0)
	case "timeout", "gtimeout":
		return after("-k -s --signal --kill-after", 1)
	case "npx", "bunx", "pnpx", "uvx":
		return after("-p --package --from --with --python", 0)
	case "rtk":
		if oneOf(at(args, 0), "proxy err summary test") {
			return from(args, 1)
		}
		return after("", 0)
	case "python":
		if module := parse(args, "-W -X", true); module.has("-m") {
			return module.operands
		}
	case "uv", "poetry", "pipenv", "pdm", "rye", "pixi", "conda", "coverage", "bundle", "npm", "pnpm", "yarn", "bun", "composer", "mise", "direnv":
		const valued = "-C -n -p -F --filter --prefix --dir --cwd --directory --project --with --python --extra --group --package --env-file --source"
		verbs := "run"
		if oneOf(name, "bundle npm pnpm yarn bun composer mise direnv") {
			verbs = "exec dlx x"
		}
		if outer := after(valued, 0); oneOf(at(outer, 0), verbs) {
			return parse(outer[1:], valued, true).operands
		}
	}
	return nil
}

func (r *reader) changeDir(name string, operands []string) {
	target := at(operands, 0)
	switch {
	case name == "popd" || target == "-":
		target = r.lastDir
	case len(operands) == 0:
		target = r.variable("HOME")
	}
	next := r.resolve(target)
	r.lastDir = r.dir
	r.dir = next
}

func (r *reader) shell(args []string, input string) (output string) {
	a := parse(args, "-o -O", true)
	switch {
	case a.has("-n"):
		return ""
	case a.has("-c"):
		return r.subshell(func() string {
			for i, value := range from(a.operands, 2)[:min(len(from(a.operands, 2)), 9)] {
				r.vars[string(rune('1'+i))] = value
			}
			return r.source(at(a.operands, 0))
		})
	case len(a.operands) == 0:
		return r.subshell(func() string { return r.source(input) })
	default:
		r.runProgram("", append([]string{"./" + a.operands[0]}, a.operands[1:]...), unknown)
		return unknown
	}
}

func (r *reader) xargs(args []string, input string) {
	a := parse(args, "-I -n -P -d -L -s -a -E", true)
	items := strings.Fields(input)
	if a.has("-0 --null -I -d") {
		items = lines(input)
	}
	r.each(a.operands, at(a.all("-I"), 0), items)
}

// each runs a command on items, which take the place of placeholder or else go at its end.
func (r *reader) each(command []string, placeholder string, items []string) {
	if len(command) == 0 {
		return
	}
	if placeholder == "" {
		r.call(append(command[:len(command):len(command)], items...), unknown)
		return
	}
	for _, item := range items {
		args := make([]string, len(command))
		for i, arg := range command {
			if !r.spend(len(arg) + strings.Count(arg, placeholder)*len(item)) {
				return
			}
			args[i] = strings.ReplaceAll(arg, placeholder, item)
		}
		r.call(args, unknown)
	}
}

func lines(text string) []string {
	return strings.FieldsFunc(text, func(c rune) bool { return c == '\n' })
}

// printed gives the output of the programs whose output is in their arguments.
func (r *reader) printed(name string, args []string, input string) string {
	switch name {
	case "echo":
		a := parse(args, "", true)
		if a.has("-e") {
			return interpret(strings.Join(a.operands, " ")) + "\n"
		}
		return strings.Join(a.operands, " ") + "\n"
	case "printf":
		format := interpret(at(args, 0))
		if !strings.Contains(format, "%") {
			return format
		}
		if strings.TrimSpace(format) == "%s" {
			return strings.Join(args[1:], "\n") + "\n"
		}
	case "cat", "sort", "uniq":
		if len(parse(args, "", false).operands) == 0 {
			return input
		}
	case "tee":
		return input
	case "pwd":
		return r.dir
	case "mktemp":
		if a := parse(args, "", false); !a.has("-p --tmpdir") && (len(a.operands) == 0 || a.has("-t")) {
			return "/tmp/tmp.XXXXXX"
		}
	case "ls":
		if names := parse(args, "", false).operands; len(names) > 0 && strings.ContainsAny(path.Base(names[0]), "*?") {
			return strings.Join(names, "\n")
		}
	}
	return unknown
}
