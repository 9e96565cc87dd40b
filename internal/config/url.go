package config

import (
	"errors"
	"net/url"
)

// ParseURL reads an absolute http or https URL. Its errors leave the URL out,
// since it may hold a password.
func ParseURL(text string) (*url.URL, error) {
	parsed, err := url.Parse(text)
	if err != nil || parsed.Hostname() == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return nil, errors.New("must be a whole URL that starts with https:// or http://")
	}
	return parsed, nil
}
