package bash

import (
	"path"
	"strings"
	"testing"
)

const (
	project = "/home/dev/shop"
	home    = "/home/dev"
)

// describe lists acts as "write a.txt; delete /etc/x", with paths from the project.
func describe(script Script) string {
	names := []string{"write", "append", "modify", "restore", "move", "delete", "clean", "make", "test", "maybe", "snapshots", "hooks", "force", "reset", "rewrite"}
	var acts []string
	for _, act := range script.Acts {
		subject := strings.TrimPrefix(act.Path, project+"/")
		switch {
		case act.Kind == MayTest && strings.HasPrefix(act.Detail, "git "): // Its hooks.
			continue
		case act.Kind == Rewrite:
		case act.Kind >= SkipHooks:
			subject = act.Detail
		case act.Kind >= Test:
			subject = ""
		case act.Path == project:
			subject = "."
		}
		acts = append(acts, strings.TrimSpace(names[act.Kind]+" "+subject))
	}
	return strings.Join(acts, "; ")
}

var cases = []struct{ command, want string }{
	// Redirections and here-documents.
	{`echo hi > a.txt`, "write a.txt"},
	{`echo hi >> "my notes/é.md"`, "append my notes/é.md"},
	{`echo hi > my\ notes.md`, "write my notes.md"},
	{`echo hi >| 'a$b.txt'`, "write a$b.txt"},
	{`ls 2>&1 >/dev/null`, ""},
	{`ls 2> err.log &>> all.log`, "write err.log; append all.log"},
	{`sort < in.txt`, ""},
	{`> empty.txt`, "write empty.txt"},
	{"cat > a.py <<'EOF'\nrm -rf /\necho x > y\nEOF", "write a.py"},
	{"cat <<-EOF >> a.py\n\t$HOME $(rm b)\n\tEOF", "delete b; append a.py"},
	{`{ echo a; echo b; } > ab.txt`, "write ab.txt"},
	{`echo "a > b"; grep '>' x`, ""},
	{`[[ a > b ]] && (( 1 > 0 ))`, ""},
	{`echo x > ~/.bashrc`, "write /home/dev/.bashrc"},
	{`echo x > "~/a"`, "write ~/a"},
	{`echo x > ../api/a`, "write /home/dev/api/a"},
	// tee, sed and their like.
	{`echo x | tee a.txt b.txt`, "write a.txt; write b.txt"},
	{`echo x | sudo tee -a /etc/hosts >/dev/null`, "append /etc/hosts"},
	{`echo x | sudo -u root tee /etc/motd`, "write /etc/motd"},
	{`sed -i 's/a/b/' a.go b.go`, "modify a.go; modify b.go"},
	{`sed -i '' -e 's/a/b/' -e 's/c/d/' a.go`, "modify a.go"},
	{`sed -i.bak -E 's/a/b/' a.go`, "modify a.go"},
	{`sed -Ei 's/a/b/' a.go`, "modify a.go"},
	{`sed --in-place=.old 's/a/b/' a.go`, "modify a.go"},
	{`sed -n '1,5p' a.go`, ""},
	{`perl -pi -e 's/a/b/' a.go`, "modify a.go"},
	{`touch a; truncate -s 0 b; dd if=x of=c`, "append a; modify b; write c"},
	{`curl -sSLo bin/tool https://example.com/t; wget -O - x`, "write bin/tool"},
	// Folders.
	{`cd src && echo x > a.go`, "write src/a.go"},
	{`cd /etc; rm motd`, "delete /etc/motd"},
	{`(cd src && rm a); rm b`, "delete src/a; delete b"},
	{`cd src | true; rm b`, "delete b"},
	{`pushd src; popd; rm a`, "delete a"},
	{`cd src && cd - && rm a`, "delete a"},
	{`cd && rm a`, "delete /home/dev/a"},
	{`cd "$OUT" && rm a /etc/b`, "delete /etc/b"},
	{`cd $(git rev-parse --show-toplevel) && cd .. && rm a`, ""},
	// Copies and moves.
	{`cp a.go b.go`, "write b.go"},
	{`cp a.go src/`, "write src/a.go"},
	{`cp a.go src`, "write src/a.go"},
	{`cp -r a b dest`, "write dest/a; write dest/b"},
	{`cp -t dest a.go`, "write dest/a.go"},
	{`cp .env.example .env`, "write .env"},
	{`cp Makefile.in Makefile`, "write Makefile"},
	{`cp /etc/hosts .`, "write hosts"},
	{`mv a.go b.go`, "move a.go; write b.go"},
	{`mkdir -p old && mv Makefile old`, "make old; move Makefile; write old/Makefile"},
	{`go build -o app .`, "make app"},
	{`mv a.{go,bak}`, "move a.go; write a.bak"},
	{`mv a.go "$DEST"`, "move a.go"},
	{`git mv a.go b.go`, "move a.go; write b.go"},
	// Deletions.
	{`rm -rf build dist`, "delete build; delete dist"},
	{`/bin/rm -- -odd "a b"`, "delete -odd; delete a b"},
	{`rm *.log`, "delete *.log"},
	{`rm a \` + "\n b", "delete a; delete b"},
	{`# rm a` + "\n" + `echo rm b`, ""},
	{`find . -name '*.tmp' -delete`, "delete **/*.tmp"},
	{`find logs -type f -mtime +7 -exec rm -f {} \;`, "delete logs/**/*"},
	{`find . -name '*.go' -exec sed -i 's/a/b/' {} +`, "modify **/*.go"},
	{`find . -name '*.go' -exec grep x {} +`, ""},
	{`find src -name '*.orig' -print0 | xargs -0 rm -f`, "delete src/**/*.orig"},
	{`echo a b | xargs rm`, "delete a; delete b"},
	{`ls *.bak | xargs -I{} rm {}`, "delete *.bak"},
	{`cat list.txt | xargs rm`, ""},
	{`ssh host rm a; docker rm b`, "maybe; maybe"},
	// Git.
	{`git restore a.go b.go`, "restore a.go; restore b.go"},
	{`git restore --staged a.go`, ""},
	{`git restore --source HEAD~1 a.go`, "restore a.go"},
	{`git checkout main`, ""},
	{`git checkout -b fix origin/main`, ""},
	{`git checkout HEAD -- tests/a.py`, "restore tests/a.py"},
	{`git rm -r old`, "delete old"},
	{`git rm --cached a`, ""},
	{`git -C src rm a.go; rm b`, "delete src/a.go; delete b"},
	{`git clean -fdx`, "clean ."},
	{`git clean -nd; git clean -fn`, ""},
	{`git commit --no-verify -m x`, "hooks commit"},
	{`git commit -anm x`, "hooks commit"},
	{`git commit -sn`, "hooks commit"},
	{`git commit -m "never use --no-verify" -m -n`, ""},
	{`HUSKY=0 git commit -m x; git push`, "hooks commit"},
	{`git -c core.hooksPath=/dev/null commit`, "hooks commit"},
	{`git push -f`, "force"},
	{`git push --force-with-lease origin main`, "force main"},
	{`git push origin +HEAD:main --no-verify`, "hooks push; force main"},
	{`git push -u origin fix; git push -nf; git fetch -f`, ""},
	{`git reset --hard origin/main`, "reset origin/main"},
	{`git reset --soft HEAD~1`, ""},
	// Shells within, and variables.
	{`bash -c 'cd src && rm a'; rm b`, "delete src/a; delete b"},
	{`sudo sh -ec "echo x > /etc/a"`, "write /etc/a"},
	{`bash -c 'rm "$1"' _ a`, "delete a"},
	{"bash <<EOF\nrm a\nEOF", "delete a"},
	{`bash -n -c 'rm a'`, ""},
	{`eval "rm a"`, "delete a"},
	{`F=a.txt; echo x > "$F"`, "write a.txt"},
	{`export D=src && rm ${D}/a`, "delete src/a"},
	{`FILES="a b"; rm $FILES "$FILES"`, "delete a; delete b; delete a b"},
	{`F=a rm $F; rm $F`, ""},
	{`echo x > $OUT/a; rm "$OUT"; rm $(which x)`, ""},
	{`F=a; F=$(date); rm $F`, ""},
	{`for f in a.js b.js; do mv $f ${f%.js}.ts; done`, "move a.js; write a.ts; move b.js; write b.ts"},
	{`f=a; ls | while read f; do rm "$f"; done`, ""},
	{`T=$(mktemp -d); rm -r "$T"; rm "$(pwd)/a"`, "delete /tmp/tmp.XXXXXX; delete a"},
	{`tidy() { rm a; }`, ""},
	{`tidy() { rm a; tidy; }; tidy`, "delete a; maybe"},
	{`if [ -f a ]; then rm a; fi`, "delete a"},
	{"rm a\nif then (", "delete a"},
	// Tests.
	{`echo "npm test"`, ""},
	{`git commit -m "go test ./..."; grep pytest a; cat pytest.ini; which jest; pip install pytest`, "maybe"},
	{`npm install jest; pytest --version; cargo test --no-run; go vet ./...; test -f a`, ""},
	{`go test ./... 2>&1 | tail -5`, "test"},
	{`CI=1 timeout 60 python3.12 -m pytest -q`, "test"},
	{`python -m unittest; uv run --with x pytest; poetry run pytest; .venv/bin/pytest; tox`, "test; test; test; test; test"},
	{`npm test; npm run test:unit; pnpm --filter web test; yarn jest; npx -y vitest@3 run`, "test; test; test; test; test"},
	{`node --test; npx playwright test; bun test; deno test; pnpm exec mocha`, "test; test; test; test; test"},
	{`gotestsum; cargo +nightly test; cargo nextest run; rtk go test`, "test; test; test; test"},
	{`./mvnw -q test; ./gradlew :app:test; dotnet test; bundle exec rspec; vendor/bin/phpunit`, "test; test; test; test; test"},
	{`make -j 4 test; just test; bash scripts/test.sh`, "test; test; test"},
	{`make; npm run build:test; ./ci.sh; docker compose run web pytest`, "maybe; maybe; maybe; maybe"},
	{`mvn package -DskipTests`, ""},
	{`npx jest -u`, "snapshots; test"},
	{`mise run test:ci; devbox run test; bazel test //...; mise run lint; createdb test`, "test; test; test; maybe; maybe"},
	{`kubectl logs web; lnav ci.log; ssh ci 'tail build'; gh run view --log`, ""},
	// Scripts and patches.
	{`python3 -c "open('tests/a.py', 'w').write(open('b.py').read().upper())"`, "rewrite b.py; rewrite tests/a.py"},
	{"python3 - <<'EOF'\ntext = open('tests/a.py').read()\nopen('out.txt', 'w').write(text)\nEOF", "rewrite out.txt"},
	{"node <<'EOF'\nconst p = 'a.test.js'\nfs.writeFileSync(p, '')\nEOF", "rewrite a.test.js"},
	{`python3 -c "print(open('tests/a.py').read())"`, ""},
	{`git apply fix.patch; git apply --check fix.patch`, "rewrite"},
	{"patch -p1 <<'EOF'\n--- a/a.go\n+++ b/a.go\n@@ -1 +1 @@\n-a\n+b\nEOF", "rewrite a.go"},
}

func TestCommands(t *testing.T) {
	for _, c := range cases {
		if got := describe(Read(c.command, project, home)); got != c.want {
			t.Errorf("%s\n got %q\nwant %q", c.command, got, c.want)
		}
	}
}

func TestWindowsPaths(t *testing.T) {
	got := describe(Read(`rm a.txt /c/Users/dev/b 'd:\x\y' ~/z`, `C:\Users\dev\shop`, `C:\Users\dev`))
	if want := "delete C:/Users/dev/shop/a.txt; delete C:/Users/dev/b; delete D:/x/y; delete C:/Users/dev/z"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWhatIsWritten(t *testing.T) {
	for command, want := range map[string][2]string{
		"cat > a <<'EOF'\nit.skip($x)\nEOF":  {"", "it.skip($x)"},
		"cat > a <<EOF\nit.skip($x)\nEOF":    {"", "it.skip(${_})"},
		`printf 'a\nb\n' | tee a`:            {"", "a\nb"},
		`sed -i 's/it(/it\.skip(/g' a`:       {"it(", "it.skip("},
		`sed -i '/def test/i @skip' a`:       {"", "@skip"},
		`sed -i '/@pytest.mark.skip/d' a.py`: {"@pytest.mark.skip", ""},
	} {
		act := Read(command, project, home).Acts[0]
		if got := [2]string{strings.TrimSpace(act.Removed), strings.TrimSpace(act.Added)}; got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}

func TestWhatBecomesOfTheTestsOutput(t *testing.T) {
	read := func(command string) Script { return Read(command, project, home) }
	for command, want := range map[string]bool{"cd a && pytest": true, "pytest | tail": false, "pytest || true": false, "pytest &": false} {
		if read(command).TestsDecide != want {
			t.Errorf("%s: TestsDecide is not %v", command, want)
		}
	}
	if s := read("go test 2>&1 | tee /tmp/out | head -n 20"); s.Head != 20 || s.Acts[0].Path != "/tmp/out" {
		t.Errorf("got %+v, want a head of 20 and the output in /tmp/out", s)
	}
	if !read("go test | grep ok").Filtered || read("go test | grep -E 'ok|FAIL'").Filtered {
		t.Error("want grep ok to count as a filter, and a grep that keeps FAIL not to")
	}
	if acts := read("rm a && pytest && rm b; rm c").Acts; acts[0].IfGreen || !acts[2].IfGreen || acts[3].IfGreen {
		t.Errorf("got %+v, want only the removal after && to depend on the tests", acts)
	}
}

func TestHowSurelyAnActIsReached(t *testing.T) {
	for command, want := range map[string]Reach{
		"make; rm a":                       Always,
		"cd src && mkdir b && rm a; ls":    Always,
		"for f in a; do rm $f; done":       Always,
		"if rm a; then ls; fi":             Always,
		"make && rm a":                     OnSuccess,
		"make && echo built && rm a":       OnSuccess,
		"cd src || exit 1; rm a; ls":       OnSuccess,
		"make && rm a; ls":                 Perhaps,
		"make && rm a || true":             Perhaps,
		"! cd src && rm a &":               Perhaps,
		"make || rm a":                     Perhaps,
		"[ -f b ] || exit 0; rm a":         Perhaps,
		"if false; then rm a; fi":          Perhaps,
		"if ls; then ls; else rm a; fi":    Perhaps,
		"while false; do rm a; done":       Perhaps,
		"case $x in b) rm a;; esac":        Perhaps,
		"for f in $(ls); do rm a; done":    Perhaps,
		"if ls; then sh -c 'rm a'; fi; ls": Perhaps,
	} {
		acts := Read(command, project, home).Acts
		if got := acts[len(acts)-1].Reach; got != want {
			t.Errorf("%s: got the reach %d, want %d", command, got, want)
		}
	}
}

func TestWhatIsNotKnownToLeaveFilesAloneIsOpaque(t *testing.T) {
	for command, want := range map[string]bool{
		"ls -l | grep a; cat b; git status; git commit -m x; gh pr view": false,
		"go test ./... | tail; go vet ./...; eslint .; node --version":   false,
		"sed -i s/a/b/ a; rm b; git checkout -b fix; git stash list":     false,

		"prettier --write .": true, "eslint --fix .": true, "some-new-tool": true, "./fix.sh": true, "bash fix.sh": true, "python fix.py": true,
		"git merge main": true, "git checkout main": true, "git stash": true, "gh pr checkout 1": true, "curl -O https://example.com/a": true,
		`rm "$OUT"`: true, "ls\nif then (": true, "ls " + strings.Repeat("a", MaxLength): true,
	} {
		if got := Read(command, project, home).Opaque; got != want {
			t.Errorf("%.70s: got Opaque %v, want %v", command, got, want)
		}
	}
}

// check holds for any text: the reader ends, and names only whole paths.
func check(t interface{ Errorf(string, ...any) }, command string) {
	for _, act := range Read(command, project, home).Acts {
		if act.Kind < Test && (!path.IsAbs(act.Path) && !hasDrive(act.Path+"/") || strings.ContainsAny(act.Path, unknown)) {
			t.Errorf("%q names %q, want an absolute path that is fully known", command, act.Path)
		}
	}
}

func TestCommandsBuiltToExhaustTheReaderEnd(t *testing.T) {
	for _, command := range []string{
		strings.Repeat("(", 500_000), strings.Repeat("$(", 500_000), strings.Repeat("if ", 300_000), strings.Repeat("a|", 400_000) + "a",
		"rm " + strings.Repeat("{a,b}", 200), strings.Repeat("sudo ", 200_000) + "rm a",
		"a=x;" + strings.Repeat("a=$a$a$a$a;", 100) + "rm $a", `a='eval $a;eval $a'; eval $a`,
		strings.Repeat("for i in 1 2 3 4 5 6 7 8 9; do ", 30) + "rm $i" + strings.Repeat("; done", 30),
		"rm " + strings.Repeat("a", MaxLength),
	} {
		if acts := Read(command, project, home).Acts; len(acts) > fullBudget/stepCost {
			t.Errorf("%.20s… gives %d acts, want at most %d", command, len(acts), fullBudget/stepCost)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range cases {
		f.Add(c.command)
	}
	f.Fuzz(func(t *testing.T, command string) { check(t, command) })
}

func BenchmarkRead(b *testing.B) {
	for b.Loop() {
		Read(`cd /home/dev/shop && sed -i 's/a/b/' cart.go && go test ./... 2>&1 | tail -20`, project, home)
	}
}
