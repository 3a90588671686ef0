package bash

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const (
	// unknown stands in a word for a part that the text does not give.
	unknown = "\x00"
	// gap stands where an unquoted expansion splits a word.
	gap = "\x01"
)

// known gives text only if all of it is known.
func known(text string) string {
	if strings.Contains(text, unknown) {
		return ""
	}
	return text
}

// fields turns words into arguments.
func (r *reader) fields(words []*syntax.Word) (fields []string) {
	fields = make([]string, 0, len(words))
	add := func(text string) {
		if strings.Contains(text, gap) {
			fields = append(fields, strings.FieldsFunc(text, func(c rune) bool { return c == rune(gap[0]) })...)
		} else {
			fields = append(fields, text)
		}
	}
	for _, word := range words {
		if !slices.ContainsFunc(word.Parts, hasBraces) {
			add(r.join(word.Parts, false))
			continue
		}
		split := syntax.Word{Parts: slices.Clone(word.Parts)}
		syntax.SplitBraces(&split)
		for _, text := range r.alternatives(split.Parts) {
			add(text)
		}
	}
	return fields
}

func hasBraces(part syntax.WordPart) bool {
	literal, ok := part.(*syntax.Lit)
	return ok && len(literal.Value) < maxValue && strings.Contains(literal.Value, "{")
}

// alternatives gives the words that "a.{x,y}" stands for.
func (r *reader) alternatives(parts []syntax.WordPart) []string {
	words := []string{""}
	for i, part := range parts {
		var endings []string
		if braces, ok := part.(*syntax.BraceExp); ok && !braces.Sequence {
			for _, element := range braces.Elems {
				endings = append(endings, r.alternatives(element.Parts)...)
			}
		} else {
			endings = []string{r.part(part, i == 0, false)}
		}
		var longer []string
		for _, word := range words {
			for _, ending := range endings {
				if !r.spend(len(word) + len(ending) + 32) {
					return []string{unknown}
				}
				longer = append(longer, word+ending)
			}
		}
		words = longer
	}
	return words
}

// text gives a word that is not split, such as a variable's value.
func (r *reader) text(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	return strings.ReplaceAll(r.join(word.Parts, false), gap, " ")
}

// heredoc gives a here-document, with a stand-in for each part that is not known.
func (r *reader) heredoc(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	return strings.ReplaceAll(r.join(word.Parts, true), unknown, "${_}")
}

func (r *reader) join(parts []syntax.WordPart, quoted bool) string {
	var text strings.Builder
	for i, part := range parts {
		piece := r.part(part, i == 0, quoted)
		if !r.spend(len(piece) + 16) {
			return unknown
		}
		text.WriteString(piece)
	}
	return text.String()
}

func (r *reader) part(part syntax.WordPart, first, quoted bool) string {
	value := unknown
	switch p := part.(type) {
	case *syntax.Lit:
		if rest, tilde := strings.CutPrefix(p.Value, "~"); tilde && first && !quoted {
			if rest != "" && rest[0] != '/' {
				return unknown
			}
			return r.variable("HOME") + unescape(rest, false)
		}
		return unescape(p.Value, quoted)
	case *syntax.SglQuoted:
		if p.Dollar {
			return interpret(p.Value)
		}
		return p.Value
	case *syntax.DblQuoted:
		return r.join(p.Parts, true)
	case *syntax.ParamExp:
		value = r.parameter(p)
	case *syntax.CmdSubst:
		value = strings.TrimRight(r.subshell(func() string { return r.stmts(p.Stmts) }), "\n")
	case *syntax.ProcSubst:
		r.subshell(func() string { return r.stmts(p.Stmts) })
	}
	if quoted {
		return value
	}
	return strings.Map(func(c rune) rune {
		if c == ' ' || c == '\t' || c == '\n' {
			return rune(gap[0])
		}
		return c
	}, value)
}

func (r *reader) parameter(p *syntax.ParamExp) string {
	if p.Param == nil || p.Excl || p.Length || p.Index != nil || p.Slice != nil || p.Repl != nil {
		return unknown
	}
	value := r.variable(p.Param.Value)
	if p.Exp == nil {
		return value
	}
	switch p.Exp.Op {
	case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.ErrorUnset, syntax.ErrorUnsetOrNull:
		if value != "" {
			return value
		}
	case syntax.RemSmallSuffix:
		if rest, cut := strings.CutSuffix(value, r.text(p.Exp.Word)); cut {
			return rest
		}
	}
	return unknown
}

func (r *reader) variable(name string) string {
	if name == "PWD" {
		return r.dir
	}
	if value, set := r.vars[name]; set {
		return value
	}
	return unknown
}

// unescape drops the backslashes that quote the next character.
func unescape(text string, quoted bool) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var plain strings.Builder
	for i := 0; i < len(text); i++ {
		beginsPair := text[i] == '\\' && i+1 < len(text)
		if beginsPair && (!quoted || strings.IndexByte("$`\"\\", text[i+1]) >= 0) {
			i++
		}
		plain.WriteByte(text[i])
	}
	return plain.String()
}

// interpret reads the escapes of $'…', printf and echo -e.
func interpret(text string) string {
	if plain, err := strconv.Unquote(`"` + strings.ReplaceAll(text, `"`, `\"`) + `"`); err == nil {
		return plain
	}
	return strings.ReplaceAll(text, `\n`, "\n")
}

// Slashed writes a path of any system with forward slashes and no dots.
func Slashed(name string) string {
	switch {
	case name == "":
		return unknown
	case hasDrive(name):
		name = strings.ToUpper(name[:1]) + strings.ReplaceAll(name[1:], `\`, "/")
	}
	return path.Clean(name)
}

func hasDrive(name string) bool {
	if len(name) <= 2 || name[1] != ':' {
		return false
	}
	letter := name[0] | 0x20 // In lower case.
	hasSeparator := name[2] == '/' || name[2] == '\\'
	return hasSeparator && 'a' <= letter && letter <= 'z'
}

// Resolve gives the absolute form of a name that is used in the folder dir.
func Resolve(dir, name string) string {
	switch {
	case hasDrive(dir) && len(name) > 2 && name[0] == '/' && name[2] == '/': // Git Bash's form of a drive.
		return Slashed(name[1:2] + ":" + name[2:])
	case hasDrive(name) || path.IsAbs(name):
		return Slashed(name)
	default:
		return Slashed(dir + "/" + name)
	}
}

func (r *reader) resolve(name string) string {
	isRelative := !path.IsAbs(name) && !hasDrive(name)
	dirUnknown := known(r.dir) == "" || len(r.dir) > maxValue
	if known(name) == "" || len(name) > maxValue || (isRelative && dirUnknown) {
		return unknown
	}
	return Resolve(r.dir, name)
}
