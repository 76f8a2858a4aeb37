package manual

import (
	"go/ast"
	"go/doc/comment"
	"go/parser"
	"go/token"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"github.com/stretchr/testify/require"
)

// source is the Go files of one package, without its tests.
type source []*ast.File

func (p *page) source(dir string) (files source) {
	paths, err := filepath.Glob(filepath.Join(repository, dir, "*.go"))
	require.NoError(p.t, err)
	for _, path := range paths {
		if !strings.HasSuffix(path, "_test.go") {
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
			require.NoError(p.t, err)
			files = append(files, file)
		}
	}
	return files
}

// nodes returns every node of one type, in the order of the source.
func nodes[T ast.Node](s source) (found []T) {
	for _, file := range s {
		for node := range ast.Preorder(file) {
			if typed, fits := node.(T); fits {
				found = append(found, typed)
			}
		}
	}
	return found
}

func (s source) comment() (text string) {
	for _, file := range s {
		text += file.Doc.Text()
	}
	return text
}

// field is a field of a struct, under the name that one of its tags gives it.
type field struct{ goName, key, typeName, comment string }

func (s source) fields(typeName, tag string) (fields []field) {
	for _, spec := range nodes[*ast.TypeSpec](s) {
		structure, isStruct := spec.Type.(*ast.StructType)
		if !isStruct || spec.Name.Name != typeName {
			continue
		}
		for _, f := range structure.Fields.List {
			if f.Tag == nil {
				continue
			}
			key, _, _ := strings.Cut(reflect.StructTag(unquoted(f.Tag)).Get(tag), ",")
			if key != "-" {
				fields = append(fields, field{f.Names[0].Name, key, localType(f.Type), f.Doc.Text()})
			}
		}
	}
	return fields
}

// localType is the name of a field's type or of its items, where that type is of the same package.
func localType(expression ast.Expr) string {
	switch e := expression.(type) {
	case *ast.ArrayType:
		return localType(e.Elt)
	case *ast.StarExpr:
		return localType(e.X)
	case *ast.Ident:
		return e.Name
	}
	return ""
}

// unquoted returns the value of a string literal, and nothing for any other expression.
func unquoted(expression ast.Expr) string {
	literal, isLiteral := expression.(*ast.BasicLit)
	if !isLiteral {
		return ""
	}
	text, _ := strconv.Unquote(literal.Value)
	return text
}

var (
	// subject matches the Go name that a comment starts with.
	subject = regexp.MustCompile(`^(?:Package )?\w+ (?:is |are )?`)
	// pagePath matches a page that a comment names by its path from the root of the repository.
	pagePath = regexp.MustCompile(`\b(?:docs|deploy)/[\w/-]+\.(?:md|yaml)(?:#[\w-]+)?|\bSECURITY\.md(?:#[\w-]+)?`)
)

// withoutSubject turns "Hold is how long" into "How long".
func withoutSubject(text string) string {
	text = subject.ReplaceAllString(text, "")
	if text == "" {
		return ""
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

// cell returns a comment as one line of a table.
func (p *page) cell(text string) string {
	return p.linked(withoutSubject(strings.Join(strings.Fields(text), " ")))
}

func (p *page) linked(text string) string {
	return pagePath.ReplaceAllStringFunc(text, func(path string) string {
		relative, err := filepath.Rel(filepath.Dir(p.path), path)
		require.NoError(p.t, err)
		return "[" + path + "](" + relative + ")"
	})
}

// prose adds a package comment, whose examples are YAML. Unlike Go's own printer, it keeps backquotes as Markdown.
func (p *page) prose(text string) {
	var printer comment.Printer
	for _, part := range new(comment.Parser).Parse(withoutSubject(text)).Content {
		plain := string(printer.Comment(&comment.Doc{Content: []comment.Block{part}}))
		switch part := part.(type) {
		case *comment.Code:
			p.add("```yaml\n%s```", part.Text)
		case *comment.Heading:
			p.add("#%s", plain)
		default:
			p.add("%s", p.linked(strings.ReplaceAll(plain, "\n  ", "\n")))
		}
	}
}
