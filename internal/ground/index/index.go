// Package index finds chunks of documents by meaning and by keyword, alike on SQLite and on Postgres.
//
// A base's chunks fill the slots of blocks. Each block has its own lists, which say in which of its slots a
// word, a reader, a tag or a value occurs, and a sketch of each of its vectors. A write therefore changes only
// the blocks that it takes chunks from or puts them in, however many there are.
//
// A search reads one snapshot of the database. Only the blocks are kept in memory, and the versions in that
// snapshot say which of them to read again. Lists narrow the slots and give BM25; sketches give a shortlist,
// which is ranked by the stored vectors.
package index

import (
	"encoding/json"
	"sync/atomic"

	"beadle/internal/ground/db"
)

// Index holds any number of bases.
type Index struct {
	db       *db.DB
	dialect  *dialect
	migrated atomic.Bool
	views    views
}

// New returns the index in d. Its tables are made on first use.
func New(d *db.DB) *Index {
	if d.Postgres() {
		return &Index{db: d, dialect: &postgres}
	}
	return &Index{db: d, dialect: &sqlite}
}

// Base names a set of documents that are searched together.
type Base struct{ Project, Name string }

// Document is what is put, replaced and removed as a whole. One without chunks is not kept.
type Document struct {
	// Key is unique in its base.
	Key string
	// Name is what filters and hits go by. The rows of a table share one.
	Name  string
	Title string
	Tags  []string
	// ACL lists the readers who may see the document. When it is empty, all may.
	ACL []string
	// Metadata is an object, or nil.
	Metadata json.RawMessage
	// Space names the embedder that made the vectors.
	Space  string
	Chunks []Chunk
}

// Chunk is a passage of a document.
type Chunk struct {
	Page          int
	Heading, Text string
	// Vector has unit length. A chunk without one is found only by keyword.
	Vector []float32
}

// Filter chooses the documents to rank. The zero Filter passes those that are open to all.
type Filter struct {
	// Readers also passes the documents with one of these in their ACL.
	Readers []string
	// Names, unless it is empty, must hold the document's name.
	Names []string
	// Tags must all be on the document or, with AnyTag, at least one.
	Tags   []string
	AnyTag bool
	// Metadata must all hold.
	Metadata []Condition
}

// Condition compares a field of a document's metadata with a string, a number or a boolean.
//
// A number compares with a number or a numeric string, and two strings compare as strings. A list matches if
// any member does. A field that is missing, null or an object matches only ne, which is the opposite of eq.
type Condition struct {
	Field string
	// Op is eq, ne, gt, gte, lt, lte, or in, whose Value is a list.
	Op    string
	Value json.RawMessage
}

// Query is a search.
type Query struct {
	// Text is plain words, never syntax.
	Text string
	// Vector has unit length, and is compared only with those of the same Space and dimensions.
	Vector []float32
	Space  string
	TopK   int
	// Only the ratio of the weights counts. Zero turns a side off.
	VectorWeight, KeywordWeight float64
	Boosts                      Boosts
	// MinSimilarity drops the hits with a lower cosine. It spares those that hold a code from Text, and
	// those that have no vector to compare.
	MinSimilarity *float64
	Filter        Filter
}

// Boosts weigh a keyword by where it occurs. Title covers the document's name too. The zero Boosts stands
// for [DefaultBoosts]; in any other, a zero leaves that place out.
type Boosts struct{ Title, Heading, Text float64 }

// DefaultBoosts returns the boosts of a query that sets none.
func DefaultBoosts() Boosts { return Boosts{Title: 2, Heading: 1.5, Text: 1} }

// Hit is a chunk that was found.
type Hit struct {
	Key, Name, Title string
	Metadata         json.RawMessage
	// Position counts the chunks before this one in its document.
	Position, Page int
	Heading, Text  string
	// Score is from 0 to 1, and higher is better. It compares only the hits of one search.
	Score float64
	// Similarity is the cosine with the query's vector, or 0 when there is nothing to compare.
	Similarity float64
}
