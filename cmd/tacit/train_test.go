package main

import (
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/model"
	"github.com/tacit/tacit/internal/testbed"
)

func TestTrainReadsTheLiveDatabase(t *testing.T) {
	bed := testbed.New(t, testbed.OnSQLite)
	for i := range 20 { // refs are random, and it takes four who are not reserved
		customer := bed.Customer(0)
		customer.Start.UserID, customer.Start.Phone = strconv.Itoa(i), testbed.Number(i)
		for range 4 {
			customer.Login(customer.AtHome(), wire.StatusApproved)
			bed.Wait(24 * time.Hour)
		}
	}
	c := trainCommand{liveFlags: liveFlags{storeFlags: storeFlags{Data: bed.Dir}, Tenant: "acme", People: 5}, Out: filepath.Join(t.TempDir(), "acme.model")}
	if err := c.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	fitted := testbed.Must(model.Read(c.Out))
	if fitted.Tenant == "" || len(fitted.Signals["pickup"].Members) != 1 || len(fitted.Signals["gait"].Cohorts) == 0 {
		t.Fatalf("the model of %q has the pickup cohorts %v, or lost the shipped gait", fitted.Tenant, fitted.Signals["pickup"].Members)
	}
	for _, members := range fitted.Signals["pickup"].Members {
		if len(members) != c.People || slices.ContainsFunc(members, capture.Reserved) {
			t.Errorf("the cohort is %v", members)
		}
	}
}
