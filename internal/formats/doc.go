// Package formats has only tests, which open what each release stored. See testdata/README.md.
package formats
