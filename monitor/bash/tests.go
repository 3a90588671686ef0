package bash

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// certainty is how sure it is that a command runs tests.
type certainty uint8

const (
	never certainty = iota
	maybe
	surely
)

func (r *reader) runTests(args []string) {
	kind := MayTest
	switch sure := runsTests(args); {
	case sure == never || anyOf(args, "--version --help --collect-only --co --list --listTests --list-tests -list --no-run --dry-run"):
		return
	case sure == surely:
		kind = Test
		r.TestsDecide = true
	}
	shortUpdate := slices.Contains(args, "-u") && oneOf(program(args[0]), "jest vitest playwright bun npm pnpm yarn")
	plainUpdate := kind == Test && anyOf(args, "--update -update")
	if shortUpdate || plainUpdate || anyOf(args, "--updateSnapshot --update-snapshots --update-snapshot --snapshot-update") {
		r.add(Act{Kind: UpdateSnapshots})
	}
	r.add(Act{Kind: kind, Detail: strings.ReplaceAll(strings.Join(args, " "), unknown, "…")})
}

func runsTests(args []string) certainty {
	name := program(args[0])
	operands := parse(args[1:], "-C -f -F -p -w -j --filter --prefix --workspace --cwd --dir", false).operands
	verb := at(operands, 0)
	when := func(sure bool, otherwise certainty) certainty {
		if sure {
			return surely
		}
		return otherwise
	}

	switch name {
	case "pytest", "py.test", "unittest", "jest", "mocha", "gotestsum", "rspec", "phpunit", "pest", "ava", "ctest", "bats", "jasmine":
		return surely
	case "vitest":
		return when(!oneOf(verb, "list init bench"), never)
	case "go":
		goTest := verb == "test" && !slices.Contains(args, "-c")
		gotestsum := verb == "tool" && at(operands, 1) == "gotestsum"
		if verb == "run" || verb == "tool" {
			return when(gotestsum, maybe)
		}
		return when(goTest, never)
	case "playwright", "dotnet", "mix", "swift", "flutter", "dart", "rails", "ng", "bazel", "sbt", "lein", "zig", "stack", "cabal", "meson":
		return when(verb == "test", maybe)
	case "cargo":
		if strings.HasPrefix(verb, "+") {
			operands = operands[1:]
		}
		nextest := at(operands, 0) == "nextest" && oneOf(at(operands, 1), "run r")
		return when(oneOf(at(operands, 0), "test t") || nextest, maybe)
	case "mvn", "mvnw", "gradle", "gradlew":
		if slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-DskipTests") || arg == "-x" }) {
			return never
		}
		return when(slices.ContainsFunc(operands, isTestTask), maybe)
	case "npm", "pnpm", "yarn", "bun", "deno", "composer", "make", "gmake", "just", "task", "rake", "turbo", "nx", "hatch", "lerna", "mise":
		if oneOf(verb, "install i ci add remove uninstall update view info ls list why init create require") && !oneOf(name, "make just task") {
			return never
		}
		return when(verb == "t" || slices.ContainsFunc(operands[:min(len(operands), 3)], isTestTask), maybe)
	case "tox", "nox":
		return when(len(args) == 1, maybe)
	case "node", "tsx":
		return when(slices.Contains(args, "--test"), maybe)
	case "python", "ruby", "php", "manage.py":
		return when(slices.Contains(operands[:min(len(operands), 2)], "test") || oneOf(program(verb), "phpunit pest"), maybe)
	default:
		isTestScript := strings.Contains(args[0], "/") && oneOf(strings.TrimSuffix(name, ".sh"), "test tests run-tests run_tests runtests")
		runsTestTask := verb == "run" && isTestTask(at(operands, 1)) && !oneOf(name, "docker podman kubectl")
		return when((isTestScript && !strings.Contains(args[0], "/bin/")) || runsTestTask, maybe)
	}
}

// isTestTask knows names such as "test", "test:unit", ":app:test" and "integrationTest".
func isTestTask(name string) bool {
	parts := strings.FieldsFunc(name, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) })
	if strings.ContainsAny(name, "/.") || anyOf(parts, "build compile lint clean setup install deps db watch typecheck") {
		return false
	}
	return anyOf(parts, "test tests spec e2e jest vitest mocha pytest") || strings.HasSuffix(name, "Test")
}

// filter notes how a program that tests are piped into may hide their failures.
func (r *reader) filter(call []string) {
	switch call[0] {
	case "head":
		r.Head = 10
		for _, arg := range call[1:] {
			if count, err := strconv.Atoi(strings.TrimLeft(arg, "-n")); err == nil {
				r.Head = count
			}
		}
	case "sed", "awk":
		r.Tail = true
	case "grep", "egrep", "rg":
		text := strings.Join(call, " ")
		inverted := parse(call[1:], "", false).has("-v")
		keepsFailures := strings.Contains(strings.ToLower(text), "fail") || strings.Contains(text, "test result")
		if !inverted && !keepsFailures {
			r.Filtered = true
		}
	}
}
