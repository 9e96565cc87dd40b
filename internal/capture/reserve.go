package capture

import "hash/crc32"

// Reserved reports whether a customer is among the fifth that no model of a live
// database is fitted to, so that any two such models can be compared fairly.
func Reserved(subject string) bool { return crc32.ChecksumIEEE([]byte(subject))%5 == 0 }
