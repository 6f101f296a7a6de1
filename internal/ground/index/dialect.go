package index

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
)

// dialect is all that differs between the databases.
type dialect struct {
	migrations string
	// begin is run first in each transaction.
	begin string
	// inSet follows a column to test it against an argument made by set.
	inSet string
	set   func(values any) any
	// insertRows is how many rows one statement inserts, a power of two.
	insertRows int
	// vectorIn is the placeholder for an argument made by vector. vectorOut reads it back as big-endian floats.
	vectorIn, vectorOut string
	vector              func([]float32) any
	// cosine compares the stored vector with $2. When it is empty, that is done here.
	cosine string
}

func (d *dialect) among(argument int) string { return fmt.Sprintf(d.inSet, argument) }

var sqlite = dialect{
	migrations: "migrations/sqlite",
	inSet:      "IN (SELECT value FROM json_each($%d))",
	set: func(values any) any {
		text, _ := json.Marshal(values) // numbers and strings cannot fail
		return string(text)
	},
	insertRows: 1, // there is no round trip to save, and the driver binds long lists slowly
	vectorIn:   "$%d",
	vectorOut:  "vector",
	vector: func(v []float32) any {
		data := make([]byte, 0, 4*len(v))
		for _, f := range v {
			data = binary.BigEndian.AppendUint32(data, math.Float32bits(f))
		}
		return data
	},
}

var postgres = dialect{
	migrations: "migrations/postgres",
	// Every query here goes by a key, but a plan made while a table was small would go on scanning it.
	begin:      "SET LOCAL enable_seqscan = off; SET LOCAL jit = off",
	inSet:      "= ANY($%d)",
	set:        func(values any) any { return values },
	insertRows: 128,
	vectorIn:   "$%d::real[]::vector",
	vectorOut:  "substring(vector_send(vector) FROM 5)",
	vector:     func(v []float32) any { return v },
	cosine:     "-(vector <#> (SELECT $2::real[]::vector))", // the subquery casts once, not for each row
}
