package store

import (
	"reflect"
	"time"

	"github.com/tacit/tacit/internal/database"
)

// NULL stands for the zero value of whatever a column holds.

// scan sets each destination from its column, and skips a nil one.
func scan(row database.Row, into ...any) {
	for i, destination := range into {
		switch value := row[i]; destination := destination.(type) {
		case nil:
		case *[]byte:
			*destination, _ = value.([]byte)
		case *string:
			*destination, _ = value.(string)
		case *int64:
			*destination, _ = value.(int64)
		case *bool:
			*destination = value == true || value == int64(1)
		case *time.Time:
			if ms, ok := value.(int64); ok {
				*destination = time.UnixMilli(ms).UTC()
			}
		default:
			if target := reflect.ValueOf(destination).Elem(); value != nil {
				target.Set(reflect.ValueOf(value).Convert(target.Type()))
			}
		}
	}
}

// millis is a time as a column.
func millis(t time.Time) any {
	if t.IsZero() {
		return nil
	}
	return t.UnixMilli()
}

// text is a string as a column.
func text[S ~string](s S) any { return orNull(string(s)) }

func orNull[T comparable](value T) any {
	var zero T
	if value == zero {
		return nil
	}
	return value
}
