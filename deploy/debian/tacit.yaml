# Each tenant's wording, limits, policy and retention. Every key is optional.
# See configuration.md and tacit.example.yaml in /usr/share/doc/tacit/docs.
# Check a change with: tacit config check /etc/tacit/tacit.yaml
defaults:
  locale: en
