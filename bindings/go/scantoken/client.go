package scantoken

// #include <scantoken/scantoken.h>
import "C"

import (
	"context"
	"time"
)

// ClientConfig is a process's environment. None of it enters a token.
type ClientConfig struct {
	_ growing

	Host, Location string   // Who and where this process is, for reading the closest replica.
	AllowRoots     []string // Folders or S3 prefixes. Given any, nothing outside them is opened.
	Remaps         []Remap
	MemoryLimit    int64 // Bytes of batches and buffers that may be alive at once.
	Threads        int   // For planning, writing and upkeep, never for scanning.
	S3             S3Config
	Extra          []Option
}

// Remap says that what a token places under From is found under To here.
type Remap struct{ From, To string }

// S3Config says how to reach S3. Without keys, the usual AWS credential chain applies.
type S3Config struct {
	_ growing

	Endpoint, Region                   string
	AccessKey, SecretKey, SessionToken string
	Anonymous                          bool
	Retries                            *int
	Timeout                            time.Duration
}

func (c ClientConfig) options() (o options) {
	set(&o, "host", c.Host)
	set(&o, "location", c.Location)
	o.add("allow_root", c.AllowRoots...)
	for _, remap := range c.Remaps {
		o.add("remap", remap.From+"="+remap.To)
	}
	set(&o, "memory_limit", c.MemoryLimit)
	set(&o, "threads", c.Threads)
	set(&o, "s3.endpoint", c.S3.Endpoint)
	set(&o, "s3.region", c.S3.Region)
	set(&o, "s3.access_key", c.S3.AccessKey)
	set(&o, "s3.secret_key", c.S3.SecretKey)
	set(&o, "s3.session_token", c.S3.SessionToken)
	set(&o, "s3.anonymous", c.S3.Anonymous)
	setGiven(&o, "s3.retries", c.S3.Retries)
	set(&o, "s3.timeout", c.S3.Timeout)
	o.extra(c.Extra)
	return o
}

// Client opens tables and tokens. One is enough for a process.
type Client struct {
	_ growing
	h *handle[*C.stk_client]
}

// NewClient makes a client.
func NewClient(config ClientConfig) (*Client, error) {
	options, err := config.options().build()
	if err != nil {
		return nil, err
	}
	defer C.stk_options_free(options)
	var native *C.stk_client
	if err := check(func(e errorOut) C.stk_status { return C.stk_client_new(options, &native, e) }); err != nil {
		return nil, err
	}
	return &Client{h: own(native, func(p *C.stk_client) { C.stk_client_free(p) })}, nil
}

// Close frees the client. What was opened through it stays usable.
func (c *Client) Close() error { return c.h.close() }

// SplitConfig says how finely to cut a token. Give one of Parts and Size.
type SplitConfig struct {
	_ growing

	Parts int   // How many at most.
	Size  int64 // Stored bytes for each.
	Extra []Option
}

// Split cuts a token into disjoint tokens of near-equal size, which together equal it. One that has
// a limit or is too small gives itself.
func (c *Client) Split(ctx context.Context, token Token, config SplitConfig) ([]Token, error) {
	var r request
	set(&r.options, "parts", config.Parts)
	set(&r.options, "size", config.Size)
	r.options.extra(config.Extra)
	var list *C.stk_token_list
	err := token.use(func(native *C.stk_token) error {
		return c.h.call(ctx, r, func(client *C.stk_client, a arguments) C.stk_status {
			return C.stk_token_split(client, native, a.options, a.cancel, &list, a.err)
		})
	})
	if err != nil {
		return nil, err
	}
	defer C.stk_token_list_free(list)
	parts := make([]Token, C.stk_token_list_count(list))
	for i := range parts {
		parts[i], err = newToken(func(out **C.stk_token, e errorOut) C.stk_status {
			return C.stk_token_list_get(list, C.size_t(i), out, e)
		})
		if err != nil {
			return nil, err
		}
	}
	return parts, nil
}

// Narrow gives the token with one more filter. If no row can match, ok is false.
func (c *Client) Narrow(ctx context.Context, token Token, filter Filter) (narrowed Token, ok bool, err error) {
	var out *C.stk_token
	err = token.use(func(native *C.stk_token) error {
		return c.h.call(ctx, request{filter: filter}, func(client *C.stk_client, a arguments) C.stk_status {
			return C.stk_token_narrow(client, native, a.filter, a.cancel, &out, a.err)
		})
	})
	return takeToken(out), out != nil, err
}
