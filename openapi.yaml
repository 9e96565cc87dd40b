openapi: 3.0.3
info:
  title: Tacit
  version: "1"
  license: {name: Apache-2.0, url: "https://www.apache.org/licenses/LICENSE-2.0"}
  description: |
    Tacit sends SMS one-time codes, and checks that the person typing the code is the phone's owner.

    Requests are JSON in UTF-8, and unknown fields are refused. Replies may gain fields, so ignore those that you do not
    know. Errors are RFC 9457 problem documents: switch on `code`. Every reply has an `X-Request-Id`, which finds it in the
    log; send your own to have it used.
servers:
  - url: /
security:
  - apiKey: []
tags:
  - {name: Verifications, description: "Called by the bank's servers, with an API key."}
  - {name: Sessions, description: "Trust that continues after the login. Called by the bank's servers, with an API key."}
  - {name: Users, description: "Called by the bank's servers, with an API key."}
  - {name: Device, description: "Called by the customer's phone, with one verification's device token. It never learns a score, a reason or the outcome."}
  - {name: Twilio Verify, description: "Twilio Verify v2's calls, for an integration that is moving over. They take forms, give Twilio's errors and check the code alone."}
  - {name: Service, description: Open to anyone who can reach the service.}

paths:
  /v1/verifications:
    post:
      tags: [Verifications]
      operationId: startVerification
      summary: Start a verification
      description: Makes a code and sends it, or holds it until the device is ready.
      parameters: [$ref: "#/components/parameters/IdempotencyKey"]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/StartRequest"}}}
      responses:
        "201": {$ref: "#/components/responses/Verification"}
        "400": {$ref: "#/components/responses/Malformed"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/Invalid"}
        "429": {$ref: "#/components/responses/Limited"}
        "503": {$ref: "#/components/responses/Unavailable"}
    get:
      tags: [Verifications]
      operationId: listVerifications
      summary: List verifications
      description: Newest first. Filters combine. Paging is steady while new verifications arrive.
      parameters:
        - {name: user_id, in: query, schema: {type: string}}
        - {name: phone, in: query, schema: {type: string}}
        - {name: status, in: query, schema: {$ref: "#/components/schemas/Status"}}
        - {name: outcome, in: query, description: "The decision's outcome, which in observe mode differs from the status.", schema: {type: string, enum: [approve, step_up, deny]}}
        - {name: created_from, in: query, schema: {type: string, format: date-time}}
        - {name: created_before, in: query, schema: {type: string, format: date-time}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 200, default: 50}}
        - {name: cursor, in: query, description: "The previous page's `next_cursor`, with the same filters.", schema: {type: string}}
      responses:
        "200":
          description: One page.
          content: {application/json: {schema: {$ref: "#/components/schemas/VerificationPage"}}}
        "400": {$ref: "#/components/responses/Malformed"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "422": {$ref: "#/components/responses/Invalid"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/verifications/{id}:
    parameters: [$ref: "#/components/parameters/VerificationID"]
    get:
      tags: [Verifications]
      operationId: getVerification
      summary: Read a verification
      description: Final states stay readable.
      responses:
        "200": {$ref: "#/components/responses/Verification"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/verifications/{id}/evidence:
    parameters: [$ref: "#/components/parameters/VerificationID", $ref: "#/components/parameters/IdempotencyKey"]
    post:
      tags: [Verifications]
      operationId: addEvidence
      parameters: [$ref: "#/components/parameters/Proof"]
      summary: Add evidence
      description: |
        Parts are merged. A series that starts after the stored one ends continues it; any other part replaces the stored
        part; a repeated upload changes nothing. The first device to send evidence binds the verification, except that
        the bank's evidence wins over what came with the device token.
      requestBody: {$ref: "#/components/requestBodies/Evidence"}
      responses:
        "204": {description: The evidence is stored.}
        "400": {$ref: "#/components/responses/Malformed"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/Invalid"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/verifications/{id}/check:
    parameters: [$ref: "#/components/parameters/VerificationID", $ref: "#/components/parameters/IdempotencyKey"]
    post:
      tags: [Verifications]
      operationId: checkVerification
      parameters: [$ref: "#/components/parameters/Proof"]
      summary: Check the code
      description: |
        A right code gives 200 and the decided verification, **whatever the outcome**: let the customer in only if `status` is
        `approved`. A wrong code is a 422 with `attempts_left`. Any other error uses up no guess.
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/CheckRequest"}}}
      responses:
        "200": {$ref: "#/components/responses/Verification"}
        "400": {$ref: "#/components/responses/Malformed"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/Invalid"}
        "429": {$ref: "#/components/responses/Limited"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/verifications/{id}/resend:
    parameters: [$ref: "#/components/parameters/VerificationID", $ref: "#/components/parameters/IdempotencyKey"]
    post:
      tags: [Verifications]
      operationId: resendCode
      summary: Send the code again
      description: Repeats the same code and does not extend its life. A code that was waiting for the device is sent now.
      responses:
        "200": {$ref: "#/components/responses/Verification"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "422": {$ref: "#/components/responses/Invalid"}
        "429": {$ref: "#/components/responses/Limited"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/verifications/{id}/cancel:
    parameters: [$ref: "#/components/parameters/VerificationID", $ref: "#/components/parameters/IdempotencyKey"]
    post:
      tags: [Verifications]
      operationId: cancelVerification
      summary: Cancel a verification
      description: Voids the code and deletes the evidence.
      responses:
        "200": {$ref: "#/components/responses/Verification"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "422": {$ref: "#/components/responses/Invalid"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/verifications/{id}/feedback:
    parameters: [$ref: "#/components/parameters/VerificationID", $ref: "#/components/parameters/IdempotencyKey"]
    post:
      tags: [Verifications]
      operationId: giveFeedback
      summary: Say who really logged in
      description: |
        Accepted on any login whose code was right, while its evidence is kept. `genuine` teaches the login's device, place
        and number, and undoes its penalty. `fraud` removes what it taught and revokes a device that it introduced. A later
        verdict corrects an earlier one, and none changes `status`.
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/FeedbackRequest"}}}
      responses:
        "200": {$ref: "#/components/responses/Verification"}
        "400": {$ref: "#/components/responses/Malformed"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "422": {$ref: "#/components/responses/Invalid"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /v1/sessions:
    post:
      tags: [Sessions]
      operationId: openSession
      summary: Open a session
      description: It needs a login that was approved or confirmed, and ends twelve hours after that login. Once a session has locked, only a later login can open another.
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/SessionRequest"}}}
      responses:
        "201": {$ref: "#/components/responses/Session"}
        "400": {$ref: "#/components/responses/Malformed"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/sessions/{id}:
    parameters: [{name: id, in: path, required: true, description: The session's id., schema: {type: string}}]
    get:
      tags: [Sessions]
      operationId: getSession
      summary: Read a session
      responses:
        "200": {$ref: "#/components/responses/Session"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/sessions/{id}/evidence:
    parameters: [{name: id, in: path, required: true, description: The session's id., schema: {type: string}}]
    post:
      tags: [Sessions]
      operationId: addWindow
      summary: Send a window
      description: About five seconds of motion from any of the user's devices. A repeat changes nothing, and a locked session stays locked.
      parameters: [$ref: "#/components/parameters/Proof"]
      requestBody: {$ref: "#/components/requestBodies/Evidence"}
      responses:
        "200": {$ref: "#/components/responses/Session"}
        "400": {$ref: "#/components/responses/Malformed"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/Invalid"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/sessions/{id}/end:
    parameters: [{name: id, in: path, required: true, description: The session's id., schema: {type: string}}]
    post:
      tags: [Sessions]
      operationId: endSession
      summary: End a session
      responses:
        "200": {$ref: "#/components/responses/Session"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /v1/users/{user_id}:
    parameters: [$ref: "#/components/parameters/UserID"]
    get:
      tags: [Users]
      operationId: getUser
      summary: See what is enrolled
      responses:
        "200":
          description: The user.
          content: {application/json: {schema: {$ref: "#/components/schemas/User"}}}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
    delete:
      tags: [Users]
      operationId: eraseUser
      summary: Erase a user
      description: Destroys the user's data key. Only decisions that are tied to nobody, and a running block, remain.
      responses:
        "204": {description: The user is erased.}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/users/{user_id}/profile:
    parameters: [$ref: "#/components/parameters/UserID"]
    delete:
      tags: [Users]
      operationId: forgetProfile
      summary: Forget the profile
      description: Deletes the profile and all kept evidence, and withdraws consent. The next login is ordinary SMS OTP.
      responses:
        "204": {description: The profile is gone.}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/users/{user_id}/phone:
    parameters: [$ref: "#/components/parameters/UserID"]
    put:
      tags: [Users]
      operationId: confirmPhone
      summary: Confirm a number
      description: A login at any other number is a step-up at best. The user need not have logged in yet.
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/PhoneRequest"}}}
      responses:
        "204": {description: The number is confirmed.}
        "400": {$ref: "#/components/responses/Malformed"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "422": {$ref: "#/components/responses/Invalid"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/users/{user_id}/unlock:
    parameters: [$ref: "#/components/parameters/UserID"]
    post:
      tags: [Users]
      operationId: unlockUser
      summary: Unlock a user
      description: Lifts a block or the hard stop on the user and their numbers, and clears the count of wrong codes. Check who is asking first.
      responses:
        "204": {description: The user is unlocked.}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/users/{user_id}/export:
    parameters: [$ref: "#/components/parameters/UserID"]
    get:
      tags: [Users]
      operationId: exportUser
      summary: Export everything held
      description: For a subject access request. It includes scores and reasons, so review it before passing it on.
      responses:
        "200":
          description: The user, their profile, and each login with its evidence.
          content: {application/json: {schema: {$ref: "#/components/schemas/Export"}}}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/users/{user_id}/devices:
    parameters: [$ref: "#/components/parameters/UserID"]
    get:
      tags: [Users]
      operationId: listDevices
      summary: List a user's devices
      responses:
        "200":
          description: The devices.
          content: {application/json: {schema: {$ref: "#/components/schemas/DeviceList"}}}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/users/{user_id}/devices/{device_id}:
    parameters:
      - $ref: "#/components/parameters/UserID"
      - {name: device_id, in: path, required: true, description: The `id` in the list of devices., schema: {type: string}}
    delete:
      tags: [Users]
      operationId: revokeDevice
      summary: Revoke a device
      description: For a lost or stolen phone. Its samples are set aside, its sessions end, and its logins are step-ups at best until one gets `genuine` feedback.
      responses:
        "204": {description: The device is revoked.}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/numbers/unlock:
    post:
      tags: [Users]
      operationId: unlockNumber
      summary: Unlock a number
      description: For the Twilio Verify dialect, which has numbers but no users.
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/PhoneRequest"}}}
      responses:
        "204": {description: The number is unlocked.}
        "400": {$ref: "#/components/responses/Malformed"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "422": {$ref: "#/components/responses/Invalid"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/numbers/erase:
    post:
      tags: [Users]
      operationId: eraseNumber
      summary: Erase a number
      description: Erases the Twilio Verify dialect's verifications for the number. A user who has the number is not erased.
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/PhoneRequest"}}}
      responses:
        "204": {description: The number is erased.}
        "400": {$ref: "#/components/responses/Malformed"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "422": {$ref: "#/components/responses/Invalid"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /v1/device/status:
    get:
      tags: [Device]
      operationId: deviceStatus
      summary: See the time and tries left
      security: [deviceToken: []]
      responses:
        "200": {$ref: "#/components/responses/DeviceStatus"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/device/consent:
    post:
      tags: [Device]
      operationId: deviceConsent
      summary: Agree to evidence, or decline
      description: A yes lasts beyond this verification only once the code is right. A no deletes this verification's evidence, and never a profile.
      security: [deviceToken: []]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/ConsentRequest"}}}
      responses:
        "200": {$ref: "#/components/responses/DeviceStatus"}
        "400": {$ref: "#/components/responses/Malformed"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "409": {$ref: "#/components/responses/Conflict"}
        "422": {$ref: "#/components/responses/Invalid"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/device/ready:
    post:
      tags: [Device]
      operationId: deviceReady
      summary: Say that recording has started
      description: "Sends a code that was held by `send: on_ready`. It does nothing if the code is already out."
      security: [deviceToken: []]
      responses:
        "200": {$ref: "#/components/responses/DeviceStatus"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "409": {$ref: "#/components/responses/Conflict"}
        "429": {$ref: "#/components/responses/Limited"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/device/evidence:
    post:
      tags: [Device]
      operationId: deviceEvidence
      parameters: [$ref: "#/components/parameters/Proof"]
      summary: Add evidence
      security: [deviceToken: []]
      requestBody: {$ref: "#/components/requestBodies/Evidence"}
      responses:
        "204": {description: The evidence is stored.}
        "400": {$ref: "#/components/responses/Malformed"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/Invalid"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/device/check:
    parameters: [$ref: "#/components/parameters/IdempotencyKey"]
    post:
      tags: [Device]
      operationId: deviceCheck
      parameters: [$ref: "#/components/parameters/Proof"]
      summary: Check the code
      description: A right code gives the same reply for every outcome. The bank then reads the verification.
      security: [deviceToken: []]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/DeviceCheckRequest"}}}
      responses:
        "200": {$ref: "#/components/responses/DeviceStatus"}
        "400": {$ref: "#/components/responses/Malformed"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/Invalid"}
        "429": {$ref: "#/components/responses/Limited"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/device/window:
    post:
      tags: [Device]
      operationId: deviceWindow
      summary: Send a window of a session
      description: The bearer token is the session's `session_token`, and a proof signs the session's id. The reply is the same whether or not the session has locked; 409 means that it has ended.
      security: [deviceToken: []]
      parameters: [$ref: "#/components/parameters/Proof"]
      requestBody: {$ref: "#/components/requestBodies/Evidence"}
      responses:
        "204": {description: The window was taken.}
        "400": {$ref: "#/components/responses/Malformed"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/Invalid"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/device/resend:
    post:
      tags: [Device]
      operationId: deviceResend
      summary: Send the code again
      security: [deviceToken: []]
      responses:
        "200": {$ref: "#/components/responses/DeviceStatus"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "409": {$ref: "#/components/responses/Conflict"}
        "429": {$ref: "#/components/responses/Limited"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /v1/twilio/status/{message_id}:
    post:
      tags: [Service]
      operationId: twilioStatus
      summary: Take a Twilio status callback
      description: Called by Twilio, at the address that Tacit gives it with each message.
      security: [twilioSignature: []]
      parameters: [{name: message_id, in: path, required: true, schema: {type: string}}]
      responses:
        "204": {description: The report is recorded.}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v2/Services/{ServiceSid}/Verifications:
    parameters: [$ref: "#/components/parameters/ServiceSid"]
    post:
      tags: [Twilio Verify]
      operationId: twilioCreate
      summary: Send a code
      security: [twilioKey: []]
      description: While a code is pending for the number and the same payment, this sends it again.
      requestBody:
        required: true
        content: {application/x-www-form-urlencoded: {schema: {$ref: "#/components/schemas/TwilioCreateForm"}}}
      responses:
        "201": {$ref: "#/components/responses/TwilioVerification"}
        "400": {$ref: "#/components/responses/TwilioError"}
        "401": {$ref: "#/components/responses/TwilioError"}
        "403": {$ref: "#/components/responses/TwilioError"}
        "404": {$ref: "#/components/responses/TwilioError"}
        "429": {$ref: "#/components/responses/TwilioError"}
        "503": {$ref: "#/components/responses/TwilioError"}
  /v2/Services/{ServiceSid}/Verifications/{Sid}:
    parameters:
      - $ref: "#/components/parameters/ServiceSid"
      - {name: Sid, in: path, required: true, description: "The verification's SID, or its number in E.164 form.", schema: {type: string}}
    get:
      tags: [Twilio Verify]
      operationId: twilioFetch
      summary: Fetch a pending verification
      security: [twilioKey: []]
      description: One that has ended, in whatever way, is a 404.
      responses:
        "200": {$ref: "#/components/responses/TwilioVerification"}
        "400": {$ref: "#/components/responses/TwilioError"}
        "401": {$ref: "#/components/responses/TwilioError"}
        "403": {$ref: "#/components/responses/TwilioError"}
        "404": {$ref: "#/components/responses/TwilioError"}
        "503": {$ref: "#/components/responses/TwilioError"}
    post:
      tags: [Twilio Verify]
      operationId: twilioCancel
      summary: Cancel a verification
      security: [twilioKey: []]
      requestBody:
        required: true
        content: {application/x-www-form-urlencoded: {schema: {$ref: "#/components/schemas/TwilioCancelForm"}}}
      responses:
        "200": {$ref: "#/components/responses/TwilioVerification"}
        "400": {$ref: "#/components/responses/TwilioError"}
        "401": {$ref: "#/components/responses/TwilioError"}
        "403": {$ref: "#/components/responses/TwilioError"}
        "404": {$ref: "#/components/responses/TwilioError"}
        "503": {$ref: "#/components/responses/TwilioError"}
  /v2/Services/{ServiceSid}/VerificationCheck:
    parameters: [$ref: "#/components/parameters/ServiceSid"]
    post:
      tags: [Twilio Verify]
      operationId: twilioCheck
      summary: Check a code
      security: [twilioKey: []]
      requestBody:
        required: true
        content: {application/x-www-form-urlencoded: {schema: {$ref: "#/components/schemas/TwilioCheckForm"}}}
      responses:
        "200":
          description: The code was judged. A wrong one has the status `pending`.
          content: {application/json: {schema: {$ref: "#/components/schemas/TwilioCheck"}}}
        "400": {$ref: "#/components/responses/TwilioError"}
        "401": {$ref: "#/components/responses/TwilioError"}
        "403": {$ref: "#/components/responses/TwilioError"}
        "404": {$ref: "#/components/responses/TwilioError"}
        "429": {$ref: "#/components/responses/TwilioError"}
        "503": {$ref: "#/components/responses/TwilioError"}

  /healthz:
    get:
      tags: [Service]
      operationId: health
      summary: Is the process up?
      security: []
      responses:
        "200": {description: It is.}
  /readyz:
    get:
      tags: [Service]
      operationId: readiness
      summary: Should this node be sent requests?
      security: []
      responses:
        "200": {description: "The database answers, and the node is not stopping."}
        "503": {$ref: "#/components/responses/Unavailable"}
  /.well-known/jwks.json:
    get:
      tags: [Service]
      operationId: jwks
      summary: Get the keys that verify assertions
      security: []
      responses:
        "200":
          description: A JSON Web Key Set (RFC 7517).
          content: {application/json: {schema: {type: object, additionalProperties: true}}}
  /docs:
    get:
      tags: [Service]
      operationId: reference
      summary: Read the API reference
      security: []
      responses:
        "200": {description: "This description, as a web page."}
  /collector/v1/{module}:
    get:
      tags: [Service]
      operationId: collectorModule
      summary: Load the browser's collector
      description: A page of any origin imports `browser.js`, which imports the other modules.
      security: []
      parameters: [{name: module, in: path, required: true, schema: {type: string}, example: browser.js}]
      responses:
        "200": {description: An ES module., content: {text/javascript: {}}}
        "304": {description: The module still has the ETag in `If-None-Match`.}
        "404": {$ref: "#/components/responses/NotFound"}

  /openapi.yaml:
    get:
      tags: [Service]
      operationId: openAPI
      summary: Get this description
      security: []
      responses:
        "200": {description: "OpenAPI 3.0, in YAML."}

components:
  securitySchemes:
    apiKey: {type: http, scheme: bearer, description: A key from `tacit key create`.}
    twilioSignature: {type: apiKey, in: header, name: X-Twilio-Signature, description: Twilio's signature of the public URL and the form.}
    twilioKey: {type: http, scheme: basic, description: "Any user name, and a key from `tacit key create --twilio` as the password."}
    deviceToken: {type: http, scheme: bearer, description: "One verification's `device_token`, good until an hour after its code expires."}

  parameters:
    VerificationID: {name: id, in: path, required: true, description: The verification's id., schema: {type: string}}
    UserID: {name: user_id, in: path, required: true, description: "The bank's id for the user, percent-encoded.", schema: {type: string}}
    ServiceSid: {name: ServiceSid, in: path, required: true, description: "A service, which needs no setting up.", schema: {type: string, pattern: "^VA[0-9A-Za-z]{1,32}$"}}
    Proof:
      name: Tacit-Proof
      in: header
      description: |
        The device's P-256 public key, a dot, and its signature of `tacit-proof-v1`, a newline, the verification's id, a newline
        and the body. Once a learnt device has proved a key, evidence that only names its id counts as an unknown device.
      schema: {type: string}
    IdempotencyKey:
      name: Idempotency-Key
      in: header
      description: |
        For 24 hours, a repeat of a request that changed something gets the first reply and changes nothing more. The same
        key with another path or body is a 422.
      schema: {type: string, maxLength: 255}

  requestBodies:
    Evidence:
      required: true
      content: {application/json: {schema: {$ref: "#/components/schemas/Evidence"}}}

  responses:
    Verification:
      description: The verification.
      content: {application/json: {schema: {$ref: "#/components/schemas/Verification"}}}
    Session:
      description: The session.
      content: {application/json: {schema: {$ref: "#/components/schemas/Session"}}}
    DeviceStatus:
      description: What the device may know.
      content: {application/json: {schema: {$ref: "#/components/schemas/DeviceStatus"}}}
    TwilioVerification:
      description: The verification.
      content: {application/json: {schema: {$ref: "#/components/schemas/TwilioVerification"}}}
    TwilioError:
      description: An error with one of Twilio's codes.
      content: {application/json: {schema: {$ref: "#/components/schemas/TwilioError"}}}
    Malformed:
      description: The request is not of the documented shape.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    Unauthorized:
      description: The key or token is missing or wrong.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    Forbidden:
      description: There is no consent to evidence.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    NotFound:
      description: There is no such thing, or it is another tenant's.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    Conflict:
      description: The verification is not in a state that allows this.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    TooLarge:
      description: The body, or the evidence in all, is over its limit.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    Invalid:
      description: A value cannot be accepted.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    Limited:
      description: A block or a limit applies.
      headers:
        Retry-After: {required: true, description: Seconds to wait., schema: {type: integer, minimum: 1}}
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    Unavailable:
      description: The service is overloaded or stopping, or its database does not answer.
      headers:
        Retry-After: {description: Seconds to wait., schema: {type: integer, minimum: 1}}
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}

  schemas:
    StartRequest:
      type: object
      additionalProperties: false
      required: [user_id, phone]
      properties:
        user_id: {type: string, minLength: 1, maxLength: 255, description: The bank's own stable id for the customer., example: customer-1042}
        phone: {type: string, description: A mobile number that starts with + and the calling code. Spaces and punctuation are fine., example: "+44 7400 123456"}
        consent:
          type: boolean
          x-go-type-skip-optional-pointer: false
          description: "`true` records the customer's standing consent to evidence. `false` sets it aside for this login, unless the customer agrees on the device. Left out, any standing consent applies."
        consent_wording: {type: string, maxLength: 2000, description: "The words that the customer agreed to, or your reference for them. It needs `consent: true`."}
        audio_consent:
          type: boolean
          x-go-type-skip-optional-pointer: false
          description: "`true` records the customer's standing consent to recordings of their breathing, and needs `breath: true` in the tenant's configuration. `false` withdraws it, and deletes what was learnt from them."
        audio_consent_wording: {type: string, maxLength: 2000, description: "The words that the customer agreed to. It needs `audio_consent: true`."}
        learn: {type: boolean, default: true, x-go-type-skip-optional-pointer: false, description: "`false` keeps this login from teaching the profile."}
        purpose:
          type: string
          pattern: "^[a-z][a-z0-9_]{0,31}$"
          description: What is being approved. The default is `payment` with a transaction, else `login`. `enrol` also has wording of its own.
        transaction: {allOf: [$ref: "#/components/schemas/Transaction"], x-go-type-skip-optional-pointer: false}
        locale: {type: string, description: A BCP 47 tag for the SMS's language., example: de-AT}
        client: {type: string, enum: [web, android, ios], description: "Where the code will be entered. `web` adds the line that lets a browser fill it in."}
        app_hash: {type: string, pattern: "^[A-Za-z0-9+/]{11}$", description: The Android app's hash for the SMS Retriever API.}
        send: {type: string, enum: [now, on_ready], default: now, description: "`on_ready` holds the SMS until the device says that it is recording, or a resend is asked for."}
        return_url: {type: string, description: Where the hosted page sends the customer afterwards. It must be one of the tenant's `return_urls`.}
    Transaction:
      type: object
      x-go-type: message.Transaction
      x-go-type-import: {path: github.com/tacit/tacit/otp/message}
      description: A payment that the code is bound to. The check must repeat it to the letter; any change voids the code.
      additionalProperties: false
      required: [amount, currency, payee]
      properties:
        amount: {type: string, pattern: '^[0-9]{1,15}(\.[0-9]{1,8})?$', example: "950.00"}
        currency: {type: string, pattern: "^[A-Z]{3}$", example: GBP}
        payee: {type: string, minLength: 1, maxLength: 140, example: Lettings Ltd}
    CheckRequest:
      type: object
      additionalProperties: false
      required: [code]
      properties:
        code: {type: string, minLength: 1, maxLength: 64, description: "As the customer typed it. Spaces, dashes and any script's digits are fine.", example: "012345"}
        evidence: {allOf: [$ref: "#/components/schemas/Evidence"], x-go-type-skip-optional-pointer: false}
        transaction: {allOf: [$ref: "#/components/schemas/Transaction"], x-go-type-skip-optional-pointer: false}
    DeviceCheckRequest:
      type: object
      additionalProperties: false
      required: [code]
      properties:
        code: {type: string, minLength: 1, maxLength: 64, example: "012345"}
        evidence: {allOf: [$ref: "#/components/schemas/Evidence"], x-go-type-skip-optional-pointer: false}
    FeedbackRequest:
      type: object
      additionalProperties: false
      required: [verdict]
      properties:
        verdict: {type: string, enum: [genuine, fraud], x-go-type: Verdict}
    PhoneRequest:
      type: object
      additionalProperties: false
      required: [phone]
      properties:
        phone: {type: string, example: "+44 7400 654321"}
    ConsentRequest:
      type: object
      additionalProperties: false
      required: [consent]
      properties:
        consent: {type: boolean, x-go-type: "*bool"}
        consent_wording: {type: string, maxLength: 2000, description: The words that the customer was shown.}
        audio_consent: {type: boolean, x-go-type: "*bool", description: "`true` agrees to recordings of breathing too, and needs `breath: true` in the tenant's configuration. `false` refuses them for this login."}
        audio_consent_wording: {type: string, maxLength: 2000, description: The words that the customer was shown about audio.}

    Verdict: {type: string, enum: [genuine, fraud, unsure], description: "Only an analyst can be `unsure`, which leaves the profile as the decision left it."}
    Status:
      type: string
      enum: [pending, approved, step_up, denied, failed, expired, canceled]
      description: "`approved`, `step_up` and `denied` follow a right code. `failed` follows too many wrong ones, or a changed transaction."
    Verification:
      type: object
      required: [id, status, created_at, expires_at, expires_in, resend_in, attempts_left, deliveries]
      properties:
        id: {type: string}
        status: {$ref: "#/components/schemas/Status"}
        user_id: {type: string}
        phone: {type: string, description: In E.164 form.}
        purpose: {type: string}
        transaction: {allOf: [$ref: "#/components/schemas/Transaction"], x-go-type-skip-optional-pointer: false}
        created_at: {type: string, format: date-time}
        expires_at: {type: string, format: date-time, description: It moves once if the code was held and is then sent.}
        expires_in: {type: integer, description: Seconds until the code expires; 0 unless pending.}
        resend_in: {type: integer, description: Seconds until a resend is allowed.}
        attempts_left: {type: integer, description: "Guesses before the user is blocked, over all their verifications; 0 unless pending."}
        device_token: {type: string, description: For the device API. Only the reply to the start has it.}
        page_url: {type: string, description: The hosted page. It holds the device token. Only the reply to the start has it.}
        decided_at: {type: string, format: date-time}
        decision: {allOf: [$ref: "#/components/schemas/Decision"], x-go-type-skip-optional-pointer: false}
        assertion: {type: string, description: "An ES256 JWT, good for five minutes from the decision. Only an approval has one, and a `fraud` verdict takes it away."}
        verdict: {$ref: "#/components/schemas/Verdict"}
        case: {type: string, enum: [rejected, revoked_device, sample, reviewed], description: "Why this login is in one of the console's cases."}
        deliveries: {type: array, description: One for each send., items: {$ref: "#/components/schemas/Delivery"}}
        erased: {type: boolean, description: "The user was erased, so the fields that name them are gone."}
    VerificationPage:
      type: object
      required: [verifications]
      properties:
        verifications: {type: array, items: {$ref: "#/components/schemas/Verification"}}
        next_cursor: {type: string, description: Absent on the last page.}
    Delivery:
      type: object
      required: [status, timeline]
      properties:
        status: {$ref: "#/components/schemas/DeliveryStatus"}
        gateway: {type: string, enum: [twilio, webhook]}
        reference: {type: string, description: The gateway's id for the message.}
        timeline: {type: array, items: {$ref: "#/components/schemas/DeliveryEvent"}}
    DeliveryEvent:
      type: object
      required: [at, status]
      properties:
        at: {type: string, format: date-time}
        status: {$ref: "#/components/schemas/DeliveryStatus"}
        detail: {type: string}
    DeliveryStatus:
      type: string
      enum: [queued, sending, sent, delivered, undelivered, unknown, failed, dropped]
      description: "`sent` was taken by the gateway, and `failed` refused by it. `delivered` and `undelivered` are Twilio's later reports. `unknown` may or may not have gone out, and is not tried again. `dropped` was still queued when the code expired or was used."
    Decision:
      type: object
      x-go-type: fusion.Decision
      x-go-type-import: {path: github.com/tacit/tacit/fusion}
      required: [outcome, score, profile, policy_version, model_version, signals, gates]
      properties:
        outcome: {type: string, enum: [approve, step_up, deny]}
        score: {type: number, description: "The sum of the signals' scores: a natural-log likelihood ratio, higher for the owner."}
        profile: {type: string, enum: [none, learning, ready]}
        policy_version: {type: string}
        model_version: {type: string}
        signals: {type: array, items: {$ref: "#/components/schemas/Finding"}}
        gates:
          type: array
          description: Facts that made the outcome a step-up at best.
          items:
            type: object
            required: [name, reason]
            properties:
              name: {type: string}
              reason: {type: string}
    Finding:
      type: object
      x-go-type: fusion.Finding
      x-go-type-import: {path: github.com/tacit/tacit/fusion}
      required: [name, score, reason]
      properties:
        name: {type: string}
        score: {type: number, nullable: true, description: Null if the signal abstained.}
        reason: {type: string}
    SessionRequest:
      type: object
      additionalProperties: false
      required: [verification_id]
      properties:
        verification_id: {type: string}
        token: {type: boolean, description: "Asks for a `session_token`, so that a device can report directly."}
    Session:
      type: object
      required: [id, status, trust, verification_id, user_id, created_at, ends_at]
      properties:
        id: {type: string}
        status: {type: string, enum: [active, locked, ended]}
        trust: {type: number, format: double, description: "From 0 to 1. Below 0.8, the session locks."}
        verification_id: {type: string}
        user_id: {type: string}
        created_at: {type: string, format: date-time}
        ends_at: {type: string, format: date-time}
        session_token: {type: string, description: "Only the reply to the opening has it, if it was asked for."}
        lock_id: {type: string, description: "The record of the latest lock. It reads and takes feedback as a verification does: `genuine` lifts the lock, and `fraud` ends the session."}
        signals: {type: array, description: What was made of the window just sent., items: {$ref: "#/components/schemas/Finding"}}
        windows: {type: array, description: "The latest windows, oldest first. The reply to a window leaves them out.", items: {$ref: "#/components/schemas/Window"}}
    Window:
      type: object
      required: [at, trust, effect]
      properties:
        at: {type: string, format: date-time}
        trust: {type: number, format: double, description: The trust after it.}
        effect: {type: string, enum: [judged, silent, late, replayed, revoked_device, resumed], description: "`silent` had nothing to judge. `resumed` marks the end of a lock."}
        source: {type: string}
        score: {type: number, format: double, x-go-type-skip-optional-pointer: false}
    DeviceStatus:
      type: object
      required: [status]
      properties:
        status:
          type: string
          enum: [waiting, pending, finished, failed, expired, canceled]
          description: "`waiting` means that the code has not been sent. `finished` follows a right code, whatever the outcome. The other fields come with `waiting` and `pending`."
        expires_in: {type: integer, x-go-type-skip-optional-pointer: false}
        resend_in: {type: integer, x-go-type-skip-optional-pointer: false}
        attempts_left: {type: integer, x-go-type-skip-optional-pointer: false}
        send_failed: {type: boolean, description: "Present if the latest SMS is `failed` or `undelivered`. A resend clears it."}

    User:
      type: object
      required: [user_id, profile, devices, signals]
      properties:
        user_id: {type: string}
        phone: {type: string, description: The confirmed number.}
        consent: {allOf: [$ref: "#/components/schemas/Consent"], x-go-type-skip-optional-pointer: false}
        audio_consent: {allOf: [$ref: "#/components/schemas/Consent"], x-go-type-skip-optional-pointer: false}
        blocked_until: {type: string, format: date-time}
        locked: {type: boolean, description: "The hard stop on wrong codes was reached, and only an unlock lifts it."}
        profile: {type: string, enum: [none, learning, ready]}
        devices: {type: array, items: {$ref: "#/components/schemas/Device"}}
        signals: {type: array, items: {$ref: "#/components/schemas/EnrolledSignal"}}
    Consent:
      type: object
      required: [given_at, given_by, wording]
      properties:
        given_at: {type: string, format: date-time}
        given_by: {type: string, enum: [bank, customer]}
        wording: {type: string}
    Device:
      type: object
      x-go-type: scoring.DeviceSummary
      x-go-type-import: {path: github.com/tacit/tacit/internal/scoring}
      required: [id, state, logins]
      properties:
        id: {type: string, description: "A keyed hash of the device's own id; empty for evidence that named no device."}
        kind: {type: string, enum: [phone, tablet, watch]}
        model: {type: string}
        state: {type: string, enum: [learning, ready, revoked]}
        first_seen: {type: string, format: date-time}
        last_seen: {type: string, format: date-time}
        logins: {type: integer, description: The learnt logins that the profile still holds.}
    DeviceList:
      type: object
      required: [devices]
      properties:
        devices: {type: array, items: {$ref: "#/components/schemas/Device"}}
    Export:
      type: object
      required: [user, logins]
      properties:
        user: {$ref: "#/components/schemas/User"}
        samples: {type: string, format: byte, description: "The profile in Tacit's own encoding: samples, devices, and the penalties that make up trust."}
        logins: {type: array, items: {$ref: "#/components/schemas/ExportedLogin"}}
        sessions: {type: array, items: {$ref: "#/components/schemas/Session"}}
    ExportedLogin:
      type: object
      description: Evidence is as it is stored, with hashes in place of radio addresses and the device's id.
      required: [verification]
      properties:
        verification: {$ref: "#/components/schemas/Verification"}
        evidence: {allOf: [$ref: "#/components/schemas/Evidence"], x-go-type-skip-optional-pointer: false}
    EnrolledSignal:
      type: object
      x-go-type: scoring.SignalSummary
      x-go-type-import: {path: github.com/tacit/tacit/internal/scoring}
      required: [name, samples, ready]
      properties:
        name: {type: string}
        samples: {type: integer}
        ready: {type: boolean}

    Event:
      type: object
      description: The body of an event webhook, which is signed as Standard Webhooks. Ignore types that you do not know.
      required: [type, timestamp, data]
      properties:
        type: {type: string, enum: [verification.decided, verification.verdict, delivery.failed, session.locked, alert.raised]}
        timestamp: {type: string, format: date-time, description: When it happened.}
        data:
          type: object
          required: [tenant]
          properties:
            tenant: {type: string}
            verification_id: {type: string}
            session_id: {type: string}
            user_id: {type: string}
            status: {$ref: "#/components/schemas/Status"}
            purpose: {type: string}
            transaction: {$ref: "#/components/schemas/Transaction"}
            decision: {$ref: "#/components/schemas/Decision"}
            verdict: {$ref: "#/components/schemas/Verdict"}
            delivery:
              type: object
              required: [status, detail]
              properties:
                status: {$ref: "#/components/schemas/DeliveryStatus"}
                detail: {type: string}
            alert:
              type: object
              required: [kind, subject, detail]
              properties:
                kind: {type: string, enum: [sms_pumping, daily_limit, gateway_refused, user_locked]}
                subject: {type: string}
                detail: {type: string}

    TwilioCreateForm:
      type: object
      required: [To, Channel]
      properties:
        To: {type: string, description: A mobile number in E.164 form., example: "+447400123456"}
        Channel: {type: string, enum: [sms]}
        Locale: {type: string, description: A BCP 47 language tag.}
        AppHash: {type: string, description: The Android app's 11-character hash.}
        Amount: {type: string, maxLength: 40, description: "Free text, such as €39.99. It needs `Payee`."}
        Payee: {type: string, maxLength: 140}
        RiskCheck: {type: string, enum: [enable]}
        EnableSnaClientToken: {type: string, enum: ["false"]}
    TwilioCancelForm:
      type: object
      required: [Status]
      properties:
        Status: {type: string, enum: [canceled]}
    TwilioCheckForm:
      type: object
      description: Needs `To` or `VerificationSid`, and the `Amount` and `Payee` that the code was sent with.
      required: [Code]
      properties:
        Code: {type: string, minLength: 4, maxLength: 10, example: "012345"}
        To: {type: string}
        VerificationSid: {type: string}
        Amount: {type: string, maxLength: 40}
        Payee: {type: string, maxLength: 140}
    TwilioVerification:
      type: object
      required: [sid, service_sid, account_sid, to, channel, amount, payee, date_created, date_updated, valid, status, send_code_attempts, lookup, sna, url]
      properties:
        sid: {type: string, pattern: "^VE[0-9a-f]{32}$"}
        service_sid: {type: string}
        account_sid: {type: string, nullable: true, x-go-type-skip-optional-pointer: false, description: "The request's user name, if that is an account SID."}
        to: {type: string}
        channel: {type: string}
        amount: {type: string, nullable: true, x-go-type-skip-optional-pointer: false}
        payee: {type: string, nullable: true, x-go-type-skip-optional-pointer: false}
        date_created: {type: string, format: date-time}
        date_updated: {type: string, format: date-time}
        valid: {type: boolean, description: Whether the status is `approved`.}
        status: {type: string, enum: [pending, canceled]}
        send_code_attempts: {type: array, items: {$ref: "#/components/schemas/TwilioSendAttempt"}}
        lookup: {type: object, description: Always empty.}
        sna: {type: object, nullable: true, x-go-type-skip-optional-pointer: false, description: Always null.}
        url: {type: string}
    TwilioSendAttempt:
      type: object
      required: [attempt_sid, channel, time]
      properties:
        attempt_sid: {type: string, pattern: "^VL[0-9a-f]{32}$"}
        channel: {type: string}
        time: {type: string, format: date-time}
    TwilioCheck:
      type: object
      required: [sid, service_sid, account_sid, to, channel, amount, payee, date_created, date_updated, valid, status, sna_attempts_error_codes]
      properties:
        sid: {type: string, pattern: "^VE[0-9a-f]{32}$"}
        service_sid: {type: string}
        account_sid: {type: string, nullable: true, x-go-type-skip-optional-pointer: false, description: "The request's user name, if that is an account SID."}
        to: {type: string}
        channel: {type: string}
        amount: {type: string, nullable: true, x-go-type-skip-optional-pointer: false}
        payee: {type: string, nullable: true, x-go-type-skip-optional-pointer: false}
        date_created: {type: string, format: date-time}
        date_updated: {type: string, format: date-time}
        valid: {type: boolean, description: Whether the status is `approved`.}
        status: {type: string, enum: [pending, approved]}
        sna_attempts_error_codes: {type: array, items: {type: object}, description: Always empty.}
    TwilioError:
      type: object
      required: [code, message, more_info, status]
      properties:
        code: {type: integer, description: Twilio's error code.}
        message: {type: string}
        more_info: {type: string, description: Twilio's page for the code.}
        status: {type: integer, description: The HTTP status.}

    Problem:
      type: object
      required: [type, title, status, code, detail]
      properties:
        type: {type: string}
        title: {type: string}
        status: {type: integer}
        code: {type: string, description: The last part of `type`., example: wrong-code}
        detail: {type: string, description: "A sentence for a developer, not for parsing."}
        field: {type: string, description: The field at fault., example: "evidence.motion[0].z"}
        attempts_left: {type: integer, x-go-type-skip-optional-pointer: false, description: Comes with `wrong-code`.}
        retry_after: {type: integer, description: Seconds until the block or limit ends.}
        retry_at: {type: string, format: date-time}
        verification_status: {type: string, description: Comes with `not-pending`.}

    Evidence:
      type: object
      x-go-type: evidence.Evidence
      x-go-type-import: {path: github.com/tacit/tacit/internal/evidence}
      description: |
        Every key is optional. Times are milliseconds on one clock, from the start of the recording. A verification takes
        2 MiB in all, 60 s of motion, 1,000 radios, 1,000 keys and 1,000 swipes. An empty scan means that it found nothing;
        leave the key out if there was no scan.
      additionalProperties: false
      properties:
        device:
          type: object
          additionalProperties: false
          properties:
            id: {type: string, maxLength: 200, description: "Random, and made once per install."}
            kind: {type: string, enum: [phone, tablet, watch]}
            brand: {type: string, maxLength: 200}
            manufacturer: {type: string, maxLength: 200}
            model: {type: string, maxLength: 200}
        capture:
          type: object
          additionalProperties: false
          properties:
            platform: {type: string, maxLength: 200, example: android}
            mode: {type: string, enum: [natural, prompted], default: natural, description: The two never share templates.}
            cues:
              type: array
              maxItems: 3
              items: {type: number}
              description: In the prompted mode, the times at which the customer was told to pick the phone up, 2 s or more apart. Each gives one pickup.
            unavailable: {type: object, maxProperties: 16, additionalProperties: {type: string}, description: "Why a sensor is missing, by its name."}
        motion:
          type: array
          maxItems: 6
          description: One stream for each source and sensor.
          items:
            type: object
            additionalProperties: false
            required: [sensor, t, x, "y", z]
            properties:
              source: {type: string, enum: [phone, tablet, watch], description: The default is the device's kind.}
              sensor: {type: string, enum: [accelerometer, gyroscope], description: "In m/s² with gravity (face up is z = +9.81), or in rad/s."}
              t: {type: array, items: {type: number}, description: "May be uneven and may repeat, but never falls."}
              x: {type: array, items: {type: number}}
              "y": {type: array, items: {type: number}}
              z: {type: array, items: {type: number}}
        wifi:
          type: array
          items:
            type: object
            additionalProperties: false
            required: [bssid]
            properties:
              bssid: {type: string, example: "02:00:00:00:01:0a"}
              rssi: {type: number, minimum: -127, maximum: 0, description: In dBm. Leave it out if the platform gives none.}
              age_ms: {type: number, minimum: 0}
        bluetooth:
          type: array
          items:
            type: object
            additionalProperties: false
            required: [address]
            properties:
              source: {type: string, enum: [phone, tablet, watch]}
              address: {type: string, description: "A MAC address or, from iOS, a UUID."}
              rssi: {type: number, description: "In dBm, from -127 to 20. 127 means that there is none."}
        location:
          type: object
          additionalProperties: false
          required: [lat, lon]
          properties:
            lat: {type: number, minimum: -90, maximum: 90}
            lon: {type: number, minimum: -180, maximum: 180}
            accuracy_m: {type: number, minimum: 0}
            mock: {type: boolean}
        keys:
          type: array
          description: Key presses in order, without the keys. Touch values are in the platform's own units.
          items:
            type: object
            additionalProperties: false
            required: [down]
            properties:
              down: {type: number}
              up: {type: number}
              x: {type: number}
              "y": {type: number}
              pressure: {type: number}
              size: {type: number}
        swipes:
          type: array
          items:
            type: object
            additionalProperties: false
            required: [t, x, "y"]
            properties:
              t: {type: array, items: {type: number}}
              x: {type: array, items: {type: number}}
              "y": {type: array, items: {type: number}}
              pressure: {type: array, items: {type: number}}
              size: {type: array, items: {type: number}}
        heart_rate:
          type: object
          additionalProperties: false
          required: [t, bpm]
          properties:
            t: {type: array, items: {type: number}}
            bpm: {type: array, items: {type: number}, description: "Beats a minute, from 1 to 300."}
        breath:
          type: object
          additionalProperties: false
          description: A WAV file of breathing, which is reduced to features on arrival and never kept. Without `audio_consent`, or for a tenant that has not turned `breath` on, it is a 403.
          required: [wav]
          properties:
            wav: {type: string, format: byte}
