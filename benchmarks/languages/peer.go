// Lists functions for peers.py.
package main

import (
	"bufio"
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"log"
	"os"
)

func main() {
	out := json.NewEncoder(os.Stdout)
	for paths := bufio.NewScanner(os.Stdin); paths.Scan(); {
		files := token.NewFileSet()
		file, err := parser.ParseFile(files, paths.Text(), nil, 0)
		if err != nil {
			log.Fatal(err)
		}
		bound := map[ast.Node]bool{}
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.ValueSpec:
				for _, value := range node.Values {
					bound[value] = true
				}
			case *ast.FuncDecl, *ast.FuncLit:
				_, declared := node.(*ast.FuncDecl)
				first, last := files.PositionFor(node.Pos(), false), files.PositionFor(node.End(), false)
				out.Encode([]any{paths.Text(), "", first.Line, last.Line, declared || bound[node]})
			}
			return true
		})
	}
}
