package cli

import (
	"maps"
	"os"
	"regexp"
	"strings"
	"testing"
)

// The docs give each command's JSON in blocks that are fenced as "outline":
//
//	compact, model = {result}
//	usage = {rows: [{key, …Totals}], total: Totals, unpriced_models: []}
//	Totals = {requests, cost_usd}
var (
	outlineBlock = regexp.MustCompile("(?s)```outline\n(.*?)```")
	// A definition goes on over indented lines.
	outlineDefinition = regexp.MustCompile(`(?m)^(\S.*?) = (.*(?:\n .*)*)`)
	outlineToken      = regexp.MustCompile(`\w+|[^\s,]`)
)

// shape is an object, a list or a name. A nil shape is a plain value.
type shape struct {
	fields map[string]*shape
	// includes names the shapes whose fields an object also has.
	includes []string
	isList   bool
	item     *shape
	name     string
}

// outlineParser holds the tokens that are left of a definition.
type outlineParser struct {
	t      *testing.T
	name   string
	tokens []string
}

func (p *outlineParser) next() string {
	if len(p.tokens) == 0 {
		p.t.Fatalf("the outline of %s: got its end, want a closing bracket", p.name)
	}
	token := p.tokens[0]
	p.tokens = p.tokens[1:]
	return token
}

// take skips the next token if it is that one.
func (p *outlineParser) take(token string) bool {
	if len(p.tokens) == 0 || p.tokens[0] != token {
		return false
	}
	p.next()
	return true
}

func (p *outlineParser) shape() *shape {
	switch {
	case p.take("["):
		list := &shape{isList: true}
		for !p.take("]") {
			list.item = p.shape()
		}
		return list
	case p.take("{"):
		return p.object()
	default:
		return &shape{name: p.next()}
	}
}

func (p *outlineParser) object() *shape {
	object := &shape{fields: map[string]*shape{}}
	for !p.take("}") {
		if p.take("…") {
			object.includes = append(object.includes, p.next())
			continue
		}
		name := p.next()
		object.fields[name] = nil
		if p.take(":") {
			object.fields[name] = p.shape()
		}
	}
	return object
}

// outlines are the definitions of the reference.
type outlines struct {
	t      *testing.T
	shapes map[string]*shape
	used   map[string]bool
}

func readOutlines(t *testing.T) outlines {
	o := outlines{t: t, shapes: map[string]*shape{}, used: map[string]bool{}}
	text, err := os.ReadFile("../../docs/reference/json.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, block := range outlineBlock.FindAllStringSubmatch(string(text), -1) {
		for _, definition := range outlineDefinition.FindAllStringSubmatch(block[1], -1) {
			o.define(definition[1], definition[2])
		}
	}
	return o
}

func (o outlines) define(names, text string) {
	parser := outlineParser{t: o.t, name: names, tokens: outlineToken.FindAllString(text, -1)}
	parsed := parser.shape()
	if len(parser.tokens) > 0 {
		o.t.Errorf("the outline of %s: got %q after its end, want nothing", names, parser.tokens)
	}
	for name := range strings.SplitSeq(names, ", ") {
		if o.shapes[name] != nil {
			o.t.Errorf("%s: got two outlines, want one", name)
		}
		o.shapes[name] = parsed
	}
}

func (o outlines) named(name string) *shape {
	if o.shapes[name] == nil {
		o.t.Fatalf("%s: got no outline in docs, want one", name)
	}
	o.used[name] = true
	return o.shapes[name]
}

func (o outlines) allFields(object *shape) map[string]*shape {
	fields := maps.Clone(object.fields)
	for _, name := range object.includes {
		maps.Copy(fields, o.allFields(o.named(name)))
	}
	return fields
}

// compare reports each place where the value and its outline differ.
func (o outlines) compare(path string, value any, outline *shape) {
	if outline != nil && outline.name != "" {
		outline = o.named(outline.name)
	}
	switch value := value.(type) {
	case map[string]any:
		if outline == nil || outline.isList {
			o.t.Errorf("%s: got an object, want what the docs outline", path)
			return
		}
		fields := o.allFields(outline)
		for name := range fields {
			if _, printed := value[name]; !printed {
				o.t.Errorf("%s.%s: got no such field in the golden file, want it as the docs outline it", path, name)
			}
		}
		for name, field := range value {
			if _, documented := fields[name]; !documented {
				o.t.Errorf("%s.%s: got a field that is only in the golden file, want it in the docs too", path, name)
				continue
			}
			o.compare(path+"."+name, field, fields[name])
		}
	case []any:
		if outline == nil || !outline.isList {
			o.t.Errorf("%s: got a list, want what the docs outline", path)
			return
		}
		for _, item := range value {
			o.compare(path+"[]", item, outline.item)
		}
	default:
		if outline != nil {
			o.t.Errorf("%s: got %v, want the object or list that the docs outline", path, value)
		}
	}
}

func TestDocsOutlineExactlyTheGoldenFields(t *testing.T) {
	o := readOutlines(t)
	for command := range samples(full) {
		o.compare(command, golden(t, command), o.named(command))
	}
	for name := range o.shapes {
		if !o.used[name] {
			t.Errorf("%s: got an outline that no command prints, want none", name)
		}
	}
}
