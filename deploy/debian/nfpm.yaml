# The Debian package. deploy/release sets the variables.
name: tacit
version: ${VERSION}
arch: ${ARCH}
section: net
maintainer: The Tacit project
homepage: https://github.com/tacit/tacit
license: Apache-2.0
description: |-
  SMS one-time codes that also check who is holding the phone
  Tacit sends a code, compares how the phone is handled with the owner's earlier
  logins, and answers approve, step up or deny.
depends: [ca-certificates, init-system-helpers, systemd]
umask: 0o022

# /var/lib/tacit is not listed, so dpkg never removes it. tmpfiles.conf makes it.
contents:
  - {src: "${STAGE}/tacit", dst: /usr/bin/tacit, expand: true}
  - {src: "${WORK}/completion.bash", dst: /usr/share/bash-completion/completions/tacit, expand: true}
  - {src: "${WORK}/completion.zsh", dst: /usr/share/zsh/vendor-completions/_tacit, expand: true}
  - {src: "${WORK}/completion.fish", dst: /usr/share/fish/vendor_completions.d/tacit.fish, expand: true}
  - {src: deploy/tacit.service, dst: /usr/lib/systemd/system/tacit.service}
  - {src: deploy/debian/sysusers.conf, dst: /usr/lib/sysusers.d/tacit.conf}
  - {src: deploy/debian/tmpfiles.conf, dst: /usr/lib/tmpfiles.d/tacit.conf}
  - {dst: /etc/tacit, type: dir, file_info: {mode: 0o750}}
  - {src: deploy/debian/tacit.env, dst: /etc/tacit/tacit.env, type: config|noreplace}
  - {src: deploy/debian/tacit.yaml, dst: /etc/tacit/tacit.yaml, type: config|noreplace}
  - {src: LICENSE, dst: /usr/share/doc/tacit/copyright}
  - {src: "${STAGE}/*LICENSE*", dst: /usr/share/doc/tacit/, expand: true}
  - {src: "${STAGE}/*.md", dst: /usr/share/doc/tacit/, expand: true}
  - {src: openapi.yaml, dst: /usr/share/doc/tacit/openapi.yaml}
  - {src: "${STAGE}/docs", dst: /usr/share/doc/tacit/docs, type: tree, expand: true}
  - {src: "${STAGE}/deploy", dst: /usr/share/doc/tacit/deploy, type: tree, expand: true}

scripts:
  postinstall: deploy/debian/postinst
  preremove: deploy/debian/prerm
  postremove: deploy/debian/postrm
