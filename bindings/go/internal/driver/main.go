// Driver is Go's side of the cross-language tests. See tests/interop/conftest.py.
package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"math"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/apache/arrow-go/v18/arrow/ipc"

	"scantoken.invalid/scantoken.git/bindings/go/scantoken"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func parseKey(text string) (key scantoken.Key) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	check(decoder.Decode(&key))
	return key
}

// configure sets the typed field for key, if the value has a form that the field takes.
func configure(c *scantoken.ScanConfig, key, value string) {
	number, err := strconv.ParseInt(value, 10, 64)
	numbers := map[string]*int64{
		"split_size": &c.SplitSize, "max_token_size": &c.MaxTokenSize,
		"batch_rows": &c.BatchRows, "batch_bytes": &c.BatchBytes,
	}
	switch {
	case numbers[key] != nil && err == nil:
		*numbers[key] = number
	case key == "limit" && err == nil:
		c.Limit = &number
	case key == "snapshot" && err == nil:
		c.Snapshot = scantoken.AtVersion(number)
	case key == "snapshot" && value == "latest":
		c.Snapshot = scantoken.Latest()
	case key == "columns":
		c.Columns = append([]string{}, strings.FieldsFunc(value, func(r rune) bool { return r == ',' })...)
	case key == "workers":
		c.Workers = strings.Split(value, ",")
	case key == "lower_key":
		c.LowerKey = parseKey(value)
	case key == "upper_key":
		c.UpperKey = parseKey(value)
	case key == "fault_tolerant":
		c.FaultTolerant = must(strconv.ParseBool(value))
	case key == "portable_types":
		c.Types.Portable = must(strconv.ParseBool(value))
	case key == "strings":
		c.Types.Strings = scantoken.StringLayout(value)
	case key == "replica_selection":
		c.ReplicaSelection = scantoken.ReplicaSelection(value)
	case key == "query_id":
		c.QueryID = value
	default:
		c.Extra = append(c.Extra, scantoken.Option{Key: key, Value: value})
	}
}

func printTokens(tokens ...scantoken.Token) {
	for _, token := range tokens {
		must(fmt.Printf("%s\n", must(token.MarshalText())))
	}
}

func parseTokens(input string) (tokens []scantoken.Token) {
	for text := range strings.FieldsSeq(input) {
		tokens = append(tokens, must(scantoken.ParseToken(text)))
	}
	return tokens
}

func plan(ctx context.Context, client *scantoken.Client, uri, where string, settings []string) {
	var config scantoken.ScanConfig
	if where != "" {
		config.Filter = scantoken.Where(where)
	}
	for _, setting := range settings {
		key, value, _ := strings.Cut(setting, "=")
		configure(&config, key, value)
	}
	table := must(client.OpenTable(ctx, uri, scantoken.TableConfig{}))
	defer table.Close()
	printTokens(must(table.Plan(ctx, config))...)
}

func read(ctx context.Context, client *scantoken.Client, path string, room int64) {
	tokens := parseTokens(string(must(io.ReadAll(os.Stdin))))
	if len(tokens) == 0 {
		log.Fatal("no tokens on standard input")
	}
	file := must(os.Create(path))
	writer := ipc.NewWriter(file, ipc.WithSchema(must(tokens[0].Schema())))
	for ; len(tokens) > 0 && room > 0; tokens = tokens[1:] {
		reader := must(client.Open(ctx, tokens[0]))
		for reader.NextAtMost(room) {
			check(writer.Write(reader.RecordBatch()))
			room -= reader.RecordBatch().NumRows()
		}
		check(reader.Err())
		if room == 0 {
			rest, ok, err := reader.Checkpoint()
			check(err)
			if ok {
				printTokens(rest)
			}
		}
		reader.Release()
	}
	printTokens(tokens...)
	check(writer.Close())
	check(file.Close())
}

func step(ctx context.Context, client *scantoken.Client, uri string, start, end scantoken.Offset, settings []string) {
	config := scantoken.StreamConfig{Resume: start}
	for _, setting := range settings {
		config = scantoken.StreamConfig{StateDir: strings.TrimPrefix(setting, "state_dir=")}
	}
	table := must(client.OpenTable(ctx, uri, scantoken.TableConfig{}))
	defer table.Close()
	stream := must(table.Stream(ctx, config))
	defer stream.Close()
	scan := must(stream.Scan(ctx, start, end))
	defer scan.Close()
	printTokens(must(scan.Tokens())...)
}

func commit(ctx context.Context, client *scantoken.Client, uri string, files []string) {
	var stages []scantoken.Stage
	for _, file := range files {
		stages = append(stages, must(os.ReadFile(file)))
	}
	table := must(client.OpenTable(ctx, uri, scantoken.TableConfig{}))
	defer table.Close()
	done, repeated := must(table.Commit(ctx, stages, scantoken.CommitConfig{})), 0
	if done.Repeated {
		repeated = 1
	}
	fmt.Println(done.Version, repeated)
}

func timePasses(ctx context.Context, client *scantoken.Client) {
	lines := bufio.NewScanner(os.Stdin)
	lines.Buffer(nil, math.MaxInt32)
	for lines.Scan() {
		tokens := parseTokens(lines.Text())
		start, rows := time.Now(), int64(0)
		for _, token := range tokens {
			reader := must(client.Open(ctx, token))
			for reader.Next() {
				rows += reader.RecordBatch().NumRows()
			}
			check(reader.Err())
			reader.Release()
		}
		fmt.Printf("%d %.6f\n", rows, time.Since(start).Seconds())
	}
	check(lines.Err())
}

func main() {
	log.SetFlags(0)
	// A context that can end, so that the timings include watching it.
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	var config scantoken.ClientConfig
	if from, to, found := strings.Cut(os.Getenv("DRIVER_REMAP"), "="); found {
		config.Remaps = []scantoken.Remap{{From: from, To: to}}
	}
	client := must(scantoken.NewClient(config))
	defer client.Close()
	switch a := os.Args[1:]; {
	case len(a) >= 3 && a[0] == "plan":
		plan(ctx, client, a[1], a[2], a[3:])
	case len(a) == 2 && a[0] == "read":
		read(ctx, client, a[1], math.MaxInt64)
	case len(a) == 3 && a[0] == "read":
		read(ctx, client, a[1], must(strconv.ParseInt(a[2], 10, 64)))
	case (len(a) == 4 || len(a) == 5) && a[0] == "step":
		step(ctx, client, a[1], scantoken.Offset(a[2]), scantoken.Offset(a[3]), a[4:])
	case len(a) >= 3 && a[0] == "commit":
		commit(ctx, client, a[1], a[2:])
	case len(a) == 1 && a[0] == "time":
		timePasses(ctx, client)
	default:
		log.Fatal("usage: see tests/interop/conftest.py")
	}
}
