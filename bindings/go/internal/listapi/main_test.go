package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"testing"
)

func listed(t *testing.T, source string) []string {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "", "package p;"+source, 0)
	if err != nil {
		t.Fatal(err)
	}
	checked, err := new(types.Config).Check("p", files, []*ast.File{file}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return list(checked)
}

func TestOnlyAnIncompatibleChangeLosesALine(t *testing.T) {
	for _, c := range []struct {
		before, after string
		compatible    bool
	}{
		{"func F() {}", "func F() {}; func G() {}", true},
		{"func F() {}", "func G() {}", false},
		{"func f() {}", "func g() {}", true},
		{"func F(a int) {}", "func F(b int) {}", true},
		{"func F(int) {}", "func F(int64) {}", false},
		{"func F(int) {}", "func F(int, ...int) {}", false},
		{"func F([]int) {}", "func F(...int) {}", false},
		{"func F() {}", "func F() error { return nil }", false},
		{"func F[T any](T) {}", "func F[T comparable](T) {}", false},
		{"const A = 1", "const A = 2", false},
		{"const A = 1", "const A int = 1", false},
		{"var A error", "var A string", false},
		{"type T string", "type T int", false},
		{"type T struct{ a int }", "type T struct{ B, b int }", true},
		{"type T struct{ A, a int }", "type T struct{ a int }", false},
		{"type T struct{ A, a int }", "type T struct{ A, a int64 }", false},
		{"type T struct{ a int }", "type T struct{ a []int }", false},
		{"type T struct{ a []int }", "type T struct{ a int }", true},
		{"type T struct{ A int }", "type T struct{ A, B int }", false},
		{"type T struct{ A, B int }", "type T struct{ B, A int }", false},
		{"type T int; func (*T) M() {}", "type T int; func (T) M() {}", true},
		{"type T int; func (T) M() {}", "type T int; func (*T) M() {}", false},
		{"type t int; func (t) M() {}; type T struct{ t }", "type t int; type T struct{ t }", false},
		{"type T interface{ M() }", "type T interface{ M(); N() }", false},
		{"type T interface{ int | bool }", "type T interface{ int | string | bool }", true},
		{"type T interface{ int | string | bool }", "type T interface{ int | bool }", false},
		{"type T interface{ ~int | bool }", "type T interface{ int | bool }", false},
	} {
		after := listed(t, c.after)
		lost := slices.DeleteFunc(listed(t, c.before), func(line string) bool { return slices.Contains(after, line) })
		if (len(lost) == 0) != c.compatible {
			t.Errorf("from %s to %s, the lines lost are %q", c.before, c.after, lost)
		}
	}
}
