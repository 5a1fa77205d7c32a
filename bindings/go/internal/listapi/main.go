// Listapi prints the API of the package named, one promise a line, for compat/go.txt. The lines are
// cut so that a compatible change only adds some, and any other removes or alters one.
package main

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"log"
	"os"
	"os/exec"
	"slices"
	"strings"
)

type listing struct {
	of    *types.Package
	lines []string
}

func (l *listing) add(format string, values ...any) {
	l.lines = append(l.lines, fmt.Sprintf(format, values...))
}

func (l *listing) name(t types.Type) string { return types.TypeString(t, types.RelativeTo(l.of)) }

// signature leaves out the parameters' names, on which no caller depends.
func (l *listing) signature(function types.Object) string {
	unnamed := func(tuple *types.Tuple) *types.Tuple {
		var variables []*types.Var
		for v := range tuple.Variables() {
			variables = append(variables, types.NewParam(token.NoPos, nil, "", v.Type()))
		}
		return types.NewTuple(variables...)
	}
	s, text := function.Type().(*types.Signature), function.Name()
	for parameter := range s.TypeParams().TypeParams() {
		text += fmt.Sprintf("[%s %s]", parameter, l.name(parameter.Constraint()))
	}
	bare := types.NewSignatureType(nil, nil, nil, unnamed(s.Params()), unnamed(s.Results()), s.Variadic())
	return text + strings.TrimPrefix(l.name(bare), "func")
}

func (l *listing) addType(t types.Type) {
	name := l.name(t)
	switch inner := t.Underlying().(type) {
	case *types.Struct:
		l.addStruct(name, inner)
	case *types.Interface:
		l.addInterface(name, inner)
		return
	default:
		l.add("type %s %s", name, l.name(inner))
	}
	if types.Comparable(t) {
		l.add("type %s is comparable", name)
	}
	for _, receiver := range []types.Type{t, types.NewPointer(t)} {
		for method := range types.NewMethodSet(receiver).Methods() {
			if method.Obj().Exported() {
				l.add("method (%s) %s", l.name(receiver), l.signature(method.Obj()))
			}
		}
	}
}

func (l *listing) addStruct(name string, s *types.Struct) {
	l.add("type %s struct", name)
	var exported []string
	for field := range s.Fields() {
		if field.Exported() {
			l.add("field %s.%s %s", name, field.Name(), l.name(field.Type()))
			exported = append(exported, field.Name())
		}
	}
	if len(exported) == s.NumFields() {
		l.add("type %s takes the unkeyed literal {%s}", name, strings.Join(exported, ", "))
	}
}

// addInterface lets a union gain terms. Any other interface would lose its implementations by growing.
func (l *listing) addInterface(name string, i *types.Interface) {
	if i.NumEmbeddeds() == 1 && i.NumMethods() == 0 {
		if union, ok := i.EmbeddedType(0).(*types.Union); ok {
			for term := range union.Terms() {
				l.add("type %s includes %s", name, strings.ReplaceAll(term.String(), l.of.Path()+".", ""))
			}
			return
		}
	}
	l.add("type %s %s", name, l.name(i))
}

func list(of *types.Package) []string {
	l := listing{of: of}
	l.add("package %s %s", of.Name(), of.Path())
	for _, name := range of.Scope().Names() {
		if !token.IsExported(name) {
			continue
		}
		switch object := of.Scope().Lookup(name).(type) {
		case *types.Const:
			l.add("const %s %s = %s", name, l.name(object.Type()), object.Val().ExactString())
		case *types.Var:
			l.add("var %s %s", name, l.name(object.Type()))
		case *types.Func:
			l.add("func %s", l.signature(object))
		case *types.TypeName:
			l.addType(object.Type())
		}
	}
	slices.Sort(l.lines)
	return l.lines
}

func openCompiled(path string) (io.ReadCloser, error) {
	command := exec.Command("go", "list", "-export", "-f", "{{.Export}}", path)
	command.Stderr = os.Stderr
	file, err := command.Output()
	if err != nil {
		return nil, err
	}
	return os.Open(strings.TrimSpace(string(file)))
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: listapi IMPORT_PATH")
	}
	compiled, err := importer.ForCompiler(token.NewFileSet(), "gc", openCompiled).Import(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(strings.Join(list(compiled), "\n"))
}
