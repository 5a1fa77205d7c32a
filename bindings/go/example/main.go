// Example plans and reads tokens.
//
//	example plan TABLE FILTER   prints one token a line
//	example count               reads tokens from standard input and prints their row count
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"strings"

	"scantoken.invalid/scantoken.git/bindings/go/scantoken"
)

func plan(ctx context.Context, client *scantoken.Client, uri, where string) error {
	table, err := client.OpenTable(ctx, uri, scantoken.TableConfig{})
	if err != nil {
		return err
	}
	defer table.Close()
	tokens, err := table.Plan(ctx, scantoken.ScanConfig{Filter: scantoken.Where(where)})
	if err != nil {
		return err
	}
	for _, token := range tokens {
		text, err := token.MarshalText()
		if err != nil {
			return err
		}
		if _, err := fmt.Printf("%s\n", text); err != nil {
			return err
		}
	}
	return nil
}

func countRows(ctx context.Context, client *scantoken.Client, text string) (int64, error) {
	token, err := scantoken.ParseToken(text)
	if err != nil {
		return 0, err
	}
	reader, err := client.Open(ctx, token)
	if err != nil {
		return 0, err
	}
	defer reader.Release()
	var rows int64
	for reader.Next() {
		rows += reader.RecordBatch().NumRows()
	}
	return rows, reader.Err()
}

func count(ctx context.Context, client *scantoken.Client) error {
	input, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	var total int64
	for text := range strings.FieldsSeq(string(input)) {
		rows, err := countRows(ctx, client, text)
		if err != nil {
			return err
		}
		total += rows
	}
	_, err = fmt.Println(total)
	return err
}

func run(arguments []string) error {
	client, err := scantoken.NewClient(scantoken.ClientConfig{})
	if err != nil {
		return err
	}
	defer client.Close()
	if arguments[0] == "plan" {
		return plan(context.Background(), client, arguments[1], arguments[2])
	}
	return count(context.Background(), client)
}

func main() {
	log.SetFlags(0)
	arguments := os.Args[1:]
	planning := len(arguments) == 3 && arguments[0] == "plan"
	if !planning && (len(arguments) != 1 || arguments[0] != "count") {
		log.Print("usage: example plan TABLE FILTER | example count")
		os.Exit(2)
	}
	if err := run(arguments); err != nil {
		log.Fatal("example: ", err)
	}
}
