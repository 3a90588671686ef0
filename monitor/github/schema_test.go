package github

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/validator"
)

// schemaPackage is the schema that GitHub publishes. It is installed into the ignored .cache folder.
const schemaPackage = "@octokit/graphql-schema@16.0.0"

// schema is nil only where npm cannot install it, outside CI.
var schema *ast.Schema

func needNpm(t *testing.T) {
	if schema == nil {
		t.Skip("npm could not install " + schemaPackage)
	}
}

func TestMain(m *testing.M) {
	if err := loadSchema(); err != nil {
		fmt.Fprintf(os.Stderr, "queries cannot be checked against GitHub's schema, since npm did not install %s: %v\n", schemaPackage, err)
		if os.Getenv("CI") != "" {
			os.Exit(1)
		}
	}
	m.Run()
}

func loadSchema() error {
	install := exec.Command("bash", "../../scripts/npm-install", schemaPackage)
	if install.Stderr = os.Stderr; os.Getenv("CI") == "" {
		install.Env = append(os.Environ(), "npm_config_fetch_retries=0") // Offline, they take over a minute.
	}
	if err := install.Run(); err != nil {
		return err
	}
	// The script prints the folder too, but on Windows in a form that only bash reads.
	folder := strings.NewReplacer("/", "_", "@", "_").Replace(schemaPackage)
	text, err := os.ReadFile(filepath.Join("../../.cache/npm", folder, "node_modules/@octokit/graphql-schema/schema.graphql"))
	if err == nil {
		schema, err = gqlparser.LoadSchema(&ast.Source{Input: string(text)})
	}
	return err
}

type object = map[string]any

// strict holds a fake to the schema: a query must be valid, and gets only the fields that it selects.
func strict(tb testing.TB, fake http.Handler) http.Handler {
	if schema == nil {
		return fake
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		var request struct {
			Query     string
			Variables object
		}
		decoder := json.NewDecoder(bytes.NewReader(body))
		decoder.UseNumber()
		if err := decoder.Decode(&request); err != nil {
			tb.Error(err)
			return
		}
		document, invalid := gqlparser.LoadQueryWithRules(schema, request.Query, nil)
		if invalid != nil {
			tb.Errorf("GitHub would refuse this query: %v", invalid)
			return
		}
		operation := document.Operations[0]
		if _, err := validator.VariableValues(schema, operation, request.Variables); err != nil {
			tb.Errorf("GitHub would refuse these variables: %v", err)
		}

		r.Body = io.NopCloser(bytes.NewReader(body))
		full := httptest.NewRecorder()
		fake.ServeHTTP(full, r)
		var answer object
		if json.Unmarshal(full.Body.Bytes(), &answer) != nil {
			http.Error(w, full.Body.String(), full.Code)
			return
		}
		answer["data"] = selected(tb, answer["data"], operation.SelectionSet, request.Variables)
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(answer)
	})
}

func selected(tb testing.TB, value any, set ast.SelectionSet, variables object) any {
	switch value := value.(type) {
	case []any:
		for i := range value {
			value[i] = selected(tb, value[i], set, variables)
		}
	case object:
		out := object{}
		for _, field := range fields(set, value["__typename"], variables) {
			out[field.Alias] = selected(tb, value[field.Alias], field.SelectionSet, variables)
			kind := schema.Types[field.Definition.Type.Name()]
			if word, ok := out[field.Alias].(string); ok && kind.Kind == ast.Enum && kind.EnumValues.ForName(word) == nil {
				tb.Errorf("GitHub has no %s %s, want only values of the schema", kind.Name, word)
			}
		}
		return out
	}
	return value
}

func fields(set ast.SelectionSet, typeName any, variables object) (all []*ast.Field) {
	wanted := func(directives ast.DirectiveList) bool {
		return len(directives) == 0 || directives[0].ArgumentMap(variables)["if"] == (directives[0].Name == "include")
	}
	for _, selection := range set {
		switch s := selection.(type) {
		case *ast.Field:
			if wanted(s.Directives) {
				all = append(all, s)
			}
		case *ast.FragmentSpread:
			if wanted(s.Directives) {
				all = append(all, fields(s.Definition.SelectionSet, typeName, variables)...)
			}
		case *ast.InlineFragment:
			if s.TypeCondition == typeName {
				all = append(all, fields(s.SelectionSet, typeName, variables)...)
			}
		}
	}
	return all
}

// connections counts as GitHub does: a hundred of them cost one point.
func connections(set ast.SelectionSet) (count int64) {
	for _, selection := range set {
		switch s := selection.(type) {
		case *ast.Field:
			inside := connections(s.SelectionSet)
			for _, name := range []string{"first", "last"} {
				if limit := s.Arguments.ForName(name); limit != nil {
					size, _ := limit.Value.Value(nil)
					inside = 1 + size.(int64)*inside //nolint:errcheck // The schema says that it is an Int.
				}
			}
			count += inside
		case *ast.FragmentSpread:
			count += connections(s.Definition.SelectionSet)
		case *ast.InlineFragment:
			count += connections(s.SelectionSet)
		}
	}
	return count
}

func TestEveryQueryFitsGitHubsSchemaAndCostsOnePoint(t *testing.T) {
	needNpm(t)
	for _, query := range []string{branchQuery, moreChecksQuery, moreThreadsQuery, viewerQuery} {
		document, err := gqlparser.LoadQueryWithRules(schema, query, nil)
		if err != nil {
			t.Fatal(err)
		}
		if count := connections(document.Operations[0].SelectionSet); count >= 150 {
			t.Errorf("%s opens %d connections, want under 150", document.Operations[0].Name, count)
		}
	}
	if _, err := gqlparser.LoadQueryWithRules(schema, strings.Replace(branchQuery, "isDraft", "isDaft", 1), nil); err == nil {
		t.Error("a misspelt field was accepted, want it refused")
	}
}

func TestEveryConclusionInTheSchemaIsFinished(t *testing.T) {
	needNpm(t)
	for _, conclusion := range schema.Types["CheckConclusionState"].EnumValues {
		if bucket(conclusion.Name) == bucket("SOMETHING_NEW") {
			t.Errorf("%s would stay pending for ever, want a final bucket", conclusion.Name)
		}
	}
}
