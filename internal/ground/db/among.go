package db

import (
	"context"
	"slices"
	"strconv"
	"strings"
)

// Among runs one statement for some hundreds of keys, which common SQL has no parameter for. They take the place of
// :keys, and are numbered after args. It returns the one column of texts that the statement gives, if any.
func (tx Tx) Among(ctx context.Context, keys []string, text string, args ...any) (found []string, err error) {
	if len(keys) == 0 {
		return nil, nil
	}
	args, places := slices.Clip(args), make([]string, len(keys))
	for i, key := range keys {
		args = append(args, key)
		places[i] = "$" + strconv.Itoa(len(args))
	}
	rows, err := tx.SQL.QueryContext(ctx, strings.Replace(text, ":keys", strings.Join(places, ","), 1), args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var value string
		if err := rows.Scan(&value); err != nil {
			return nil, err
		}
		found = append(found, value)
	}
	return found, rows.Err()
}
