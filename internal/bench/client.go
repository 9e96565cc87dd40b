package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"net"
	"net/http"
	"regexp"
	"time"
)

// patience ends a login that has stalled.
const patience = 30 * time.Second

// client is one connection to the bank API. It writes requests by hand, since http.Client would cost as much as the server.
type client struct {
	target
	conn    net.Conn
	replies *bufio.Reader
	request []byte
	reply   bytes.Buffer
	inbox   chan receipt
}

// post leaves the answer in c.reply.
func (c *client) post(path string, want int, body ...[]byte) error {
	size := 0
	for _, part := range body {
		size += len(part)
	}
	c.request = fmt.Appendf(c.request[:0], "POST %s HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n",
		path, c.Address, c.key, size)
	for _, part := range body {
		c.request = append(c.request, part...)
	}
	if _, err := c.conn.Write(c.request); err != nil {
		return err
	}
	response, err := http.ReadResponse(c.replies, nil)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	c.reply.Reset()
	if _, err = c.reply.ReadFrom(response.Body); err == nil && response.StatusCode != want {
		return fmt.Errorf("POST %s: %s: %s", path, response.Status, &c.reply)
	}
	return err
}

// result is how a login went.
type result struct {
	received, checked time.Time
	approved          bool
}

var codeForm = regexp.MustCompile(`\d{6}`)

// login starts a verification, and checks its code once that has come, but not before a time.
func (c *client) login(v visit, checkAt time.Time) (r result, err error) {
	if err := c.conn.SetDeadline(time.Now().Add(patience)); err != nil {
		return r, err
	}
	c.gateway.inboxes.Store(v.number, c.inbox)
	start := fmt.Appendf(nil, `{"user_id":%q,"phone":%q,"consent":%t}`, v.user, v.number, v.evidence != nil)
	if err := c.post("/v1/verifications", http.StatusCreated, start); err != nil {
		return r, err
	}
	var text receipt
	select {
	case text = <-c.inbox:
	case <-time.After(patience):
		return r, errors.New("no SMS arrived; with few --users, two logins can race for one number")
	}
	path := "/v1/verifications/" + text.Verification + "/check"
	if v.mistyped {
		err = c.post(path, http.StatusUnprocessableEntity, []byte(`{"code":"1"}`))
	}
	if err != nil || v.abandoned {
		return r, err
	}
	head := []byte(`{"code":"` + codeForm.FindString(text.Text) + `"`)
	if v.evidence != nil {
		head = append(head, `,"evidence":`...)
	}
	time.Sleep(time.Until(checkAt))
	err = c.post(path, http.StatusOK, head, v.evidence, []byte("}"))
	return result{text.at, time.Now(), bytes.Contains(c.reply.Bytes(), []byte(`"status":"approved"`))}, err
}
