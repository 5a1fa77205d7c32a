package scantoken

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
)

func TestEveryFunctionAndConstantOfTheHeaderIsBound(t *testing.T) {
	var source string
	for _, name := range must(filepath.Glob("*.go")) {
		if !strings.HasSuffix(name, "_test.go") {
			source += string(must(os.ReadFile(name)))
		}
	}
	header := string(must(os.ReadFile("../../../capi/include/scantoken/scantoken.h")))
	var unused []string
	for _, match := range regexp.MustCompile(`STK_API [^(\n]*(stk_\w+\()`).FindAllStringSubmatch(header, -1) {
		// Go calls it, or a C function in a preamble does.
		if !strings.Contains(source, "C."+match[1]) && !strings.Contains(source, "\treturn "+match[1]) {
			unused = append(unused, strings.TrimSuffix(match[1], "("))
		}
	}
	for _, match := range regexp.MustCompile(`#define (STK_\w+) \d`).FindAllStringSubmatch(header, -1) {
		if !regexp.MustCompile(match[1] + `\b`).MatchString(source) {
			unused = append(unused, match[1])
		}
	}
	// Each call returns its status itself, and Reader takes the place of the Arrow stream.
	equal(t, unused, []string{"stk_error_status", "stk_scanner_arrow_stream"})
}

func TestFilterBuildersSelectTheRightRows(t *testing.T) {
	f := emptyTable(t, `{"primary_key": ["id"], "columns": [{"name": "id", "type": "int64"},
		{"name": "a.\"b", "type": "string"}, {"name": "ok", "type": "bool"}, {"name": "x", "type": "double"},
		{"name": "raw", "type": "binary"}, {"name": "day", "type": "date"}, {"name": "at", "type": "timestamp"}]}`)
	f.write(ModeInsert, batchFromJSON(must(f.table.Schema(t.Context(), OutputTypes{})), `[
		{"id": 1, "a.\"b": "a%🦀", "ok": true, "x": 0.5, "raw": "AP8=", "day": "1970-01-02", "at": "2026-01-01T00:00:00.000001Z"},
		{"id": 2, "a.\"b": "ab", "ok": false, "x": 1.5, "raw": "", "day": "1970-01-03", "at": "1969-12-31T23:59:59.5Z"},
		{"id": 3}]`))
	text := QuoteColumn(`a."b`)
	for i, c := range []struct {
		filter Filter
		want   []int64
	}{
		{Filter{}, span(1, 4)},
		{Where("id <> 2"), []int64{1, 3}},
		{Eq("id", 2), []int64{2}},
		{Ne("id", int8(2)), []int64{1, 3}},
		{Lt("id", uint8(2)), []int64{1}},
		{Le("id", int64(2)), span(1, 3)},
		{Gt("id", 2), []int64{3}},
		{Ge("id", Decimal("1.5")), span(2, 4)},
		{Ge("id", 2), span(2, 4)},
		{Lt("id", uint64(math.MaxUint64)), span(1, 4)},
		{In("id", 1, 3, 9), []int64{1, 3}},
		{In[int]("id"), nil},
		{InArray("id", batchOf(1, 2, 3).NewSlice(1, 3).Column(0)), span(2, 4)},
		{Between("id", 2, 3), span(2, 4)},
		{Eq("ok", true), []int64{1}},
		{Eq("ok", false), []int64{2}},
		{Eq("x", float32(0.5)), []int64{1}},
		{Eq("raw", []byte{0, 255}), []int64{1}},
		{Eq("raw", []byte(nil)), []int64{2}},
		{Eq("day", arrow.Date32(2)), []int64{2}},
		{Eq("at", time.Date(2026, 1, 1, 1, 0, 0, 1000, time.FixedZone("", 3600))), []int64{1}},
		{Eq("at", time.UnixMilli(-500)), []int64{2}},
		{Eq(text, "a%🦀"), []int64{1}},
		{Like(text, "a%"), span(1, 3)},
		{StartsWith(text, "a%"), []int64{1}},
		{IsNull("x"), []int64{3}},
		{Eq("x", Null{}), nil},
		{NullSafeEq("x", Null{}), []int64{3}},
		{Not(Eq("x", 0.5)), []int64{2}},
		{And(Filter{}, Gt("id", 1), Or(IsNull("x"), Eq("id", 1))), []int64{3}},
		{Predicate("id", OpIn, 1, Decimal("3.0"), nil), []int64{1, 3}},
		{Predicate("id", OpBetween, 1.5, uint8(2)), []int64{2}},
		{And(), span(1, 4)},
		{Or(), nil},
	} {
		t.Run(fmt.Sprint(i), func(t *testing.T) { equal(t, f.ids(ScanConfig{Filter: c.filter}), c.want) })
	}
}

func TestABadFilterOrConfigIsRefusedByName(t *testing.T) {
	f := tableOf(t, 1)
	succeed(f.table.CheckFilter(t.Context(), Eq("id", 1)))
	contains(t, f.table.CheckFilter(t.Context(), Eq("🦀", 1)).Error(), "🦀")
	for name, config := range map[string]ScanConfig{
		"1.2.3":      {Filter: And(Eq("id", 1), Not(Eq("id", Decimal("1.2.3"))))},
		"nil":        {Filter: InArray("id", nil)},
		"complex128": {Filter: Predicate("id", OpEq, 1i)},
		"99":         {Filter: Predicate("id", 99, 1)},
		"Timestamp":  {LowerKey: Key{arrow.Timestamp(1)}},
		"batch_rows": {BatchRows: -1},
		"colour":     {Extra: []Option{{"colour", "red"}}},
		"lower_key":  {LowerKey: Key{"\xff"}},
		"upper_key":  {UpperKey: Key{math.NaN()}},
	} {
		err := failure(f.table.Scan(t.Context(), config))
		failsWith(t, err, ErrInvalidArgument)
		contains(t, err.Error(), name)
	}
}

func TestEveryConfigPassesItsExtraOptionsOn(t *testing.T) {
	f, ctx, extra := tableOf(t, 1), t.Context(), []Option{{"colour", "red"}}
	stream := must(f.table.Stream(ctx, StreamConfig{}))
	defer stream.Close()
	for _, err := range []error{
		failure(NewClient(ClientConfig{Extra: extra})),
		failure(f.client.OpenTable(ctx, f.path, TableConfig{Extra: extra})),
		failure(f.client.CreateTable(ctx, f.path+"2", spec, CreateConfig{Format: FormatTablets, Extra: extra})),
		failure(f.client.Split(ctx, f.token(ScanConfig{}), SplitConfig{Parts: 2, Extra: extra})),
		failure(f.table.Stream(ctx, StreamConfig{Extra: extra})),
		failure(stream.NextOffset(ctx, must(stream.InitialOffset(ctx)), OffsetLimits{Extra: extra})),
		failure(f.table.NewWriter(ctx, WriterConfig{Extra: extra})),
		failure(f.table.Commit(ctx, nil, CommitConfig{Extra: extra})),
		failure(f.table.Delete(ctx, And(), DeleteConfig{Extra: extra})),
		failure(f.table.Hold(ctx, "name", HoldConfig{Extra: extra})),
		failure(f.table.Compact(ctx, CompactConfig{Extra: extra})),
		failure(f.table.Repair(ctx, RepairConfig{Extra: extra})),
		failure(f.table.Expire(ctx, ExpireConfig{Extra: extra})),
	} {
		failsWith(t, err, ErrInvalidArgument)
		contains(t, fmt.Sprint(err), "colour")
	}
}

func TestScanFieldsTakeEffect(t *testing.T) {
	f := tableOf(t, 100)
	equal(t, f.ids(ScanConfig{LowerKey: Key{10}, UpperKey: Key{20}}), span(10, 20))
	equal(t, len(f.ids(ScanConfig{Limit: new(int64(7))})), 7)
	equal(t, len(f.ids(ScanConfig{Limit: new(int64(0))})), 0)
	failsWith(t, failure(f.table.Plan(t.Context(), ScanConfig{MaxTokenSize: 100})), ErrLimitExceeded)

	reader := f.open(f.token(ScanConfig{Columns: []string{}, BatchRows: 30}))
	equal(t, reader.Next(), true)
	equal(t, []int64{reader.RecordBatch().NumCols(), reader.RecordBatch().NumRows()}, []int64{0, 30})

	token := f.token(ScanConfig{
		Columns: []string{"name"}, Types: OutputTypes{Strings: StringsView, Portable: true}, QueryID: "q🦀",
		BatchBytes: 1 << 20, SplitSize: 1 << 30, ReplicaSelection: ReplicaLeader, Workers: []string{"w"},
	})
	equal(t, must(token.Schema()).Field(0).Type.ID(), arrow.STRING_VIEW)
	contains(t, must(token.MarshalBinary()), "q🦀")
}

func TestKeysTakeBinaryTimesDatesAndDecimals(t *testing.T) {
	f := emptyTable(t, `{"primary_key": ["raw", "at", "day", "price"], "columns": [{"name": "id", "type": "int64"},
		{"name": "raw", "type": "binary"}, {"name": "at", "type": "timestamp"}, {"name": "day", "type": "date"},
		{"name": "price", "type": "decimal(5,2)"}]}`)
	f.write(ModeInsert, batchFromJSON(must(f.table.Schema(t.Context(), OutputTypes{})), `[
		{"id": 1, "raw": "AP8=", "at": "1970-01-01T00:00:01Z", "day": "1970-01-02", "price": "1.24"},
		{"id": 2, "raw": "AP8=", "at": "1970-01-01T00:00:01Z", "day": "1970-01-02", "price": "1.25"}]`))
	key := Key{[]byte{0, 255}, time.Unix(1, 0), arrow.Date32(1), Decimal("1.25")}
	equal(t, f.ids(ScanConfig{LowerKey: key}), []int64{2})
	equal(t, f.ids(ScanConfig{UpperKey: key}), []int64{1})
}

func TestAScanDescribesItself(t *testing.T) {
	f := tableOf(t, 100)
	scan := must(f.table.Scan(t.Context(), ScanConfig{}))
	defer scan.Close()
	token := must(scan.Token(0))
	equal(t, []int64{int64(scan.NumTokens()), scan.EstimatedRows(), token.EstimatedRows()}, []int64{1, 100, 100})
	equal(t, scan.EstimatedBytes() > 0 && token.EstimatedBytes() > 0, true)
	equal(t, must(scan.Schema()).Equal(idAndName), true)
	contains(t, must(scan.Explain()), `"steps"`)
	contains(t, must(token.Inspect()), token.ID())
	failsWith(t, failure(scan.Token(-1)), ErrInvalidArgument)
}

func TestTokensTravelInJSONGobAndText(t *testing.T) {
	token := tableOf(t, 10).token(ScanConfig{})
	var fromJSON, fromGob Token
	succeed(json.Unmarshal(must(json.Marshal(token)), &fromJSON))
	var wire bytes.Buffer
	succeed(gob.NewEncoder(&wire).Encode(token))
	succeed(gob.NewDecoder(&wire).Decode(&fromGob))
	equal(t, []Token{fromJSON, fromGob, must(ParseToken(fmt.Sprint(token)))}, []Token{token, token, token})
}

func TestDamagedAndZeroTokensAreInvalid(t *testing.T) {
	f := tableOf(t, 10)
	token := f.token(ScanConfig{})
	data := must(token.MarshalBinary())
	data[len(data)/2] ^= 1
	failsWith(t, token.UnmarshalBinary(data), ErrInvalidToken)
	failsWith(t, failure(f.client.Open(t.Context(), token)), ErrInvalidToken)
	failsWith(t, failure(token.MarshalBinary()), ErrInvalidToken)
	failsWith(t, failure(ParseToken("not a token")), ErrInvalidToken)
}

func TestSplitAndNarrowKeepExactlyTheirRows(t *testing.T) {
	f := tableOf(t, 4000)
	token := f.token(ScanConfig{})
	parts := must(f.client.Split(t.Context(), token, SplitConfig{Parts: 4}))
	equal(t, len(parts), 4)
	equal(t, parts[3].RootID(), token.ID())
	equal(t, f.read(parts...), span(0, 4000))
	parts = must(f.client.Split(t.Context(), token, SplitConfig{Size: 4096}))
	equal(t, len(parts) > 1, true)
	equal(t, f.read(parts...), span(0, 4000))

	narrowed, ok, err := f.client.Narrow(t.Context(), token, Lt("id", 5))
	equal(t, must(ok, err), true)
	equal(t, f.read(narrowed), span(0, 5))
	_, ok, err = f.client.Narrow(t.Context(), token, Lt("id", -5))
	equal(t, must(ok, err), false)
}

func TestACheckpointHoldsExactlyTheRest(t *testing.T) {
	f := tableOf(t, 100)
	token := f.token(ScanConfig{FaultTolerant: true})
	equal(t, []bool{token.CanResume(), f.token(ScanConfig{}).CanResume()}, []bool{true, false})
	reader := f.open(token)
	equal(t, []bool{reader.NextAtMost(0), reader.NextAtMost(37)}, []bool{false, true})
	rest, _, err := reader.Checkpoint()
	equal(t, f.read(must(rest, err)), span(37, 100))

	equal(t, drain(reader), span(37, 100))
	_, ok, err := reader.Checkpoint()
	equal(t, must(ok, err), false)
	equal(t, must(reader.Progress()), 1.0)
	equal(t, must(reader.Counters())["rows_returned"], 100)
}

// parquetFolder holds the one data file of a tablets table, in the partition part=7.
func parquetFolder(t *testing.T, rows int64) string {
	folder := t.TempDir()
	file := folder + "/part=7/rows.parquet"
	succeed(os.Mkdir(filepath.Dir(file), 0o700))
	succeed(filepath.WalkDir(tableOf(t, rows).path, func(path string, _ fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(path); bytes.HasPrefix(data, []byte("PAR1")) {
			return os.WriteFile(file, data, 0o600)
		}
		return err
	}))
	return folder
}

func TestTableFieldsTakeEffectOnFiles(t *testing.T) {
	folder := parquetFolder(t, 3)
	more := parquetFolder(t, 2)
	f := fixture{T: t, client: newClient(t, ClientConfig{})}
	f.table = must(f.client.OpenTable(t.Context(), folder, TableConfig{
		Format: FormatParquet, Paths: []string{more}, FirstFileSchema: true, SettleTime: time.Second,
		PartitionTypes: map[string]string{"part": "string"},
	}))
	defer f.table.Close()
	equal(t, f.table.Format(), FormatParquet)
	equal(t, []bool{f.table.Capabilities().Has(CanScan), f.table.Capabilities().Has(CanScan | CanWrite)}, []bool{true, false})
	token := f.token(ScanConfig{Columns: []string{"part"}, Workers: []string{"w1"}})
	equal(t, must(token.Schema()).Field(0).Type.ID(), arrow.STRING)
	equal(t, token.Hosts(), []string{"w1"})
	equal(t, token.EstimatedRows(), 5)

	given := arrow.NewSchema([]arrow.Field{{Name: "absent", Type: arrow.PrimitiveTypes.Int8, Nullable: true}}, nil)
	table := must(f.client.OpenTable(t.Context(), folder, TableConfig{Schema: given}))
	defer table.Close()
	equal(t, must(table.Schema(t.Context(), OutputTypes{})).Field(0).Name, "absent")
}

func TestClientFieldsTakeEffect(t *testing.T) {
	f := tableOf(t, 10)
	token, moved := f.token(ScanConfig{}), t.TempDir()+"/moved"
	fenced := newClient(t, ClientConfig{AllowRoots: []string{t.TempDir()}})
	failsWith(t, failure(fenced.Open(t.Context(), token)), ErrPermissionDenied)

	succeed(os.Rename(f.path, moved))
	f.client = newClient(t, ClientConfig{
		Host: "w1", Location: "/rack1", Remaps: []Remap{{f.path, moved}}, MemoryLimit: 1 << 30, Threads: 1,
		S3: S3Config{
			Endpoint: "http://127.0.0.1:1", Region: "r", AccessKey: "a", SecretKey: "s", SessionToken: "t",
			Retries: new(0), Timeout: time.Second,
		},
	})
	equal(t, f.read(token), span(0, 10))
}
