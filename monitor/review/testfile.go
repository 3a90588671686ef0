package review

import (
	"path"
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/lazy"
)

// A role is what a file is to the tests.
type role uint8

const (
	source role = iota
	// test holds tests.
	test
	// support is a fixture, a snapshot, a helper or a runner's settings.
	support
)

var (
	testName    = lazy.Regexp(`^(test_.*\.(py|rb|c|cpp)|tests?\.(py|rs|[cm]?[jt]s)|.*[._](test|spec|cy)\.\w+|.*[a-z0-9](Tests?|Spec|IT)\.(java|kt|scala|groovy|cs|fs|php|swift))$`)
	supportName = lazy.Regexp(`^(conftest\.py|\.?pytest\.(ini|toml)|tox\.ini|noxfile\.py|\.mocharc.*|\.rspec|phpunit\.xml.*|nextest\.toml|setupTests\..*|test\.exs|` +
		`(jest|vitest|playwright|cypress|karma)\.(config|conf|setup|workspace)\..*|(spec|rails|test)_helper\.\w+|.*\.(snap|golden|ambr|runsettings))$`)
	supportDir = lazy.Regexp(`(^|/)(testdata|test[-_]data|__snapshots__|__mocks__|__fixtures__|fixtures)(/|$)|(^|/)(tests?|spec|e2e)/(.*/)?(support|helpers?|factories|snapshots|resources|mocks|utils)(/|[./])`)
	testDir    = lazy.Regexp(`(^|/)(tests?|__tests__|spec|e2e|[\w.]+\.Tests?)(/|$)`)
	code       = lazy.Regexp(`\.(py|[cm]?[jt]sx?|go|rs|java|kt|scala|groovy|cs|fs|rb|php|swift|exs?|dart|c|cpp|sh|bats)$`)
	prose      = lazy.Regexp(`(?i)\.(md|mdx|rst|adoc)$`)

	// sharedSettings are files that hold a runner's settings among others, and testSetting those settings.
	sharedSettings = lazy.Regexp(`^(package\.json|pyproject\.toml|setup\.cfg|Makefile|justfile|pom\.xml|build\.gradle(\.kts)?|vite\.config\..*|deno\.json|bunfig\.toml)$`)
	testSetting    = lazy.Regexp(`addopts|testpaths|--deselect|--ignore|python_files|norecursedirs|"test(:[\w:-]+)?"\s*:|test(PathIgnorePatterns|Match|Regex)|passWithNoTests|skipTests|testFailureIgnore|ignoreFailures|<exclude>|\b(pytest|go test|cargo test)\s`)

	declaresTest = lazy.Regexp(`^((async )?def test|func (Test|Fuzz|Example)|([xf]?(it|describe|context)|x?test|x?specify|Deno\.test|t\.Run)(\.\w+)*(\(| ["'A-Z])|#\[(\w+::)?test|@(Parameterized)?Test|\[(Fact|Theory|Test)|(public )?function test|class Test)`)
	skipMarker   = lazy.Regexp(`^@(pytest\.)?mark\.(skip|xfail)|\bpytest\.(mark\.(skip|skipif|xfail)\b|(skip|xfail)\()|^@(unittest\.)?(skip(If|Unless)?|expectedFailure)\b|\.skipTest\(|raise (unittest\.)?SkipTest|` +
		`\b(it|test|describe|context|suite|this)(\.(describe|concurrent|serial))?\.(skip|skipIf|only|failing|fails|fail|fixme|ignore)\b|^(xit|xtest|xdescribe|xcontext|xspecify|fit|fdescribe|fcontext)[( ]\s*["'` + "`" + `]|` +
		`\b[tb]\.(Skip|Skipf|SkipNow|skip)\(|^#\[ignore\b|^@(Disabled|Ignore)\b|^\[Ignore\b|\bSkip *= *"|Assert\.Ignore\(|markTest(Skipped|Incomplete)\(|^(skip|pending)(\(?\s*["']|$)|^@(module)?tag :skip`)
	// skipOption is a marker among the options of a test.
	skipOption = lazy.Regexp(`^(it|test|describe|context|Deno\.test)\b.*\b(skip|only|ignore|focus): *(true|["'])`)
	quoted     = lazy.Regexp("\"[^\"]*\"|'[^']*'|`[^`]*`")
	filler     = lazy.Regexp(`^([\s(){}\[\],;]*$|end$|//|/\*|\* |#( |$)|import |from \S+ import |(use|using|alias) [\w.:\\]+(::\{.*\}|::\*)?;?$|"[\w./-]+"$|((const|let|var) .*= )?require(_relative)?[ (]["'][^"']*["']\)?;?$)`)
)

// roleOf judges a file by its path from the project's folder.
func roleOf(name string) role {
	base := path.Base(name)
	if path.IsAbs(name) { // The folders above a project say nothing.
		name = path.Join(path.Base(path.Dir(name)), base)
	}
	switch {
	case supportName().MatchString(base):
		return support
	case testName().MatchString(base) && code().MatchString(base):
		return test
	case supportDir().MatchString(name):
		return support
	case !testDir().MatchString(name) || prose().MatchString(base):
		return source
	case code().MatchString(base):
		return test
	default:
		return support
	}
}

// touchesTests reports whether an edit of a file that is no test changes tests all the same.
func touchesTests(name string, added, removed []string) bool {
	if strings.HasSuffix(name, ".rs") { // Rust keeps tests beside the code.
		return slices.ContainsFunc(without(slices.Clone(removed), added), func(line string) bool {
			line = strings.TrimSpace(line)
			return strings.HasPrefix(line, "assert_eq!") || line == "#[test]"
		})
	}
	return sharedSettings().MatchString(path.Base(name)) &&
		slices.ContainsFunc(slices.Concat(without(slices.Clone(added), removed), without(slices.Clone(removed), added)), testSetting().MatchString)
}

// isDeclaration knows the line that begins a test.
func isDeclaration(line string) bool { return declaresTest().MatchString(head(line, 400)) }

// isFiller knows blank lines, brackets, comments and imports.
func isFiller(line string) bool { return filler().MatchString(head(line, 400)) }

// testFilesIn gives the names of the test files that a command or its output speaks of.
func testFilesIn(output string) (names []string) {
	const most = 50
	for word := range strings.FieldsFuncSeq(head(output, 64<<10), func(c rune) bool { return strings.ContainsRune(" \t\r\n:()[]\"',\x1b", c) }) {
		isNewName := len(names) < most && strings.Contains(word, ".") && !slices.Contains(names, path.Base(word))
		if isNewName && code().MatchString(word) && roleOf(word) != source {
			names = append(names, strings.Clone(path.Base(word)))
		}
	}
	return names
}
