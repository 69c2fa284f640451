import { expect, test } from "@jest/globals";
import { isShownAs, maskCredentials } from "../../src/analysis/sensitivity/credentials.ts";
import { isCredentialName } from "../../src/analysis/sensitivity/secret-names.ts";
import type { Json } from "../../src/eval/json.ts";

const maskValue = (value: Json) => maskCredentials(undefined, value).after;

test.each<[Json]>([
  [["app", "--password", "hunter2", "--port", "80"]],
  [["app", "--db-password=hunter2", "--port=80"]],
  [["sh", "-c", "app --token hunter2 --port 80"]],
  [["redis-server", "--requirepass", "hunter2"]],
  ['[{"command":["app","--password","hunter2"]}]'],
  ["app --password hunter2 --port 80"],
  ["app \\\n  --password \\\n  hunter2 \\\n  --port 80"],
  ["docker run -e DB_PASSWORD=hunter2 -p 80:80 app"],
  ["sh -c 'app --api-key hunter2 --port 80'"],
  ['curl -H "Authorization: hunter2" https://example.test'],
  [`curl -d '{"token":"hunter2"}' https://example.test`],
  ["curl -u hunter2 https://example.test"],
  ["aws configure set aws_secret_access_key hunter2"],
  ["app --password hunter2 && echo status: ok"],
  ["#!/bin/sh\n# Don't edit\nexport DB_PASSWORD=hunter2\nexport PORT=80\n"],
  ["[db]\r\ndb.password = hunter2\r\ndb.port = 80\r\n"],
  ["Server=db;User Id=app;Password=hunter2"],
  ["port 6379\nrequirepass hunter2\n"],
  ["# Settings\ndb:\n  password: hunter2 # Rotated\n  port: 80\n"],
  ["db: { password: hunter2, port: 80 }"],
  ["args:\n  - --password\n  - hunter2\n  - --verbose\n"],
  ["env:\n  - value: hunter2\n    note: a\n    name: DB_PASSWORD\n"],
  ["a: 1\n---\ntoken: hunter2\n"],
  ["port: 80\n# password: hunter2\n"],
  ["#cloud-config\nwrite_files:\n  - content: |\n      PORT=80\n      TOKEN=hunter2\n    path: /etc/app\n"],
  ["postgres://app:hunter2@db:5432/app?sslmode=require"],
  ["DATABASE=postgres://app:hunter2@db/app\nPORT=80"],
  ["https://example.test/hook?a=1&access_token=hunter2&b=2"],
  ["https://example.test/blob?sv=2020&sig=hunter2"],
  ["https://hooks.slack.com/hunter2"],
  ["app:hunter2@tcp(db:3306)/app"],
  ["postgres://admin:hunter2@${terraform_data.u.id}/db"],
  ['psql "postgres://admin:hunter2@${terraform_data.u.id}/db" -c ${var.query}'],
  ["Server=${aws_db_instance.a.address};Password=hunter2;"],
  [{ header_name: "X-Auth-Token", header_value: "hunter2" }],
  [{ ParameterName: "DbPassword", ParameterValue: "hunter2" }],
])("masks only the credential in %j", (value) => {
  const expected: Json = JSON.parse(JSON.stringify(value).replace("hunter2", "(hidden)"));
  expect(maskValue(value)).toEqual(expected);
  expect(isShownAs(expected, value)).toBe(true);
});

test.each([
  ["app --password 'hunter two' --port 80", "app --password (hidden) --port 80"],
  ["mysql -h db -phunter2 app", "mysql -h db (hidden) app"],
  ["https://ghp0123456789@example.test/a.git", "https://(hidden)@example.test/a.git"],
  ["postgres://app:hun/ter2@db/app", "(hidden)"],
  ["password: >\n  hunter\n  two\nport: 80\n", "password: (hidden)\nport: 80\n"],
  ["credentials:\n  a: hunter2\nport: 80\n", "credentials:\n  (hidden)\nport: 80\n"],
  ["a\n-----BEGIN PRIVATE KEY-----\nhunter2\n-----END PRIVATE KEY-----\nb", "a\n(hidden)\nb"],
])("masks %j as %j", (value, expected) => {
  expect(maskValue(value)).toBe(expected);
});

test.each([
  '{"port": 80, "db": {"password": "hunter2"',
  '["app","--password","hunter2"',
  "<db><password>hunter2</password></db>",
  '<add key="DbPassword" value="hunter2"/>',
  "connect(password => 'hunter2')",
  'PASSWORD="hunter\ntwo"',
  "app --password 'hunter\ntwo'",
  "app --password $(echo hunter2)",
  "cat <<EOF\npassword: |\n  hunter2\nEOF",
  "cat <<EOF\npassword:\n  hunter2\nEOF",
  "cat <<EOF\n- name: DB_PASSWORD\n  value: hunter2\nEOF",
  "cat <<EOF\n- --password\n- hunter2\nEOF",
  "CREATE USER app WITH PASSWORD 'hunter-two'",
  "ALTER ROLE app PASSWORD\n  'hunter two';",
  "CREATE USER app IDENTIFIED BY 'hunter'",
  "create user app identified with mysql_native_password by 'hunter'",
  `psql -c "ALTER ROLE app PASSWORD 'hunter'"`,
  "echo 'admin:hunter' | chpasswd",
  'export DB_PASSWORD=a\necho "admin:hunter" | sudo chpasswd\n',
  "chpasswd <<EOF\nadmin:hunter\nEOF",
  "machine example.test login ci password hunter",
  "login ci password hunter2",
  "The initial password is hunter2",
  "shared: &shared hunter2\npassword: *shared\n",
])("shows no part of a credential that cannot be delimited in %j", (value) => {
  expect(maskValue(value)).not.toMatch(/hunter|two/);
});

test.each<[Json]>([
  [{ kms_master_key_id: "alias/a", secret_arn: "arn:a", password_length: 16, secretName: "db" }],
  [["secretsmanager:GetSecretValue", "sts:GetSessionToken", "iam:ChangePassword", "ecr:GetAuthorizationToken", "s3:*"]],
  [{ StringLike: { "token.actions.githubusercontent.com:sub": "repo:a/b:*", "secretsmanager:VersionStage": "a" } }],
  ["token.actions.githubusercontent.com:sub"],
  ["arn:aws:secretsmanager:eu-west-1:123456789012:secret:db-a1b2c3"],
  ["ghcr.io/example/external-secrets:v1"],
  ["http://token-service:8080/a?page=1"],
  ["ssh://git@example.test/a.git"],
  ["Rotates the application's database password every month"],
  ["Rotates the password every month"],
  ["Rotates the password every 30 days, for users identified by email"],
  ["Stores the token in s3://bucket1/a"],
  [{ header_name: "X-Region", header_value: "eu" }],
  [["docker", "login", "--password-stdin", "example.test"]],
  [["psql", "--no-password", "app"]],
  ["PASSWORD=\nREQUIRE_PASSWORD=true\nPORT=80"],
  ["shared: &shared a\nport: *shared\nsecretKeyRef:\n  name: db\n"],
])("shows %j unchanged", (value) => {
  expect(maskValue(value)).toEqual(value);
});

test.each(["dbPass", "clientSecret", "secret_id", "access_key_id", "passwords_by_name", "master_key", "Db:Password"])(
  "%s is a credential's name",
  (name) => {
    expect(isCredentialName(name)).toBe(true);
  },
);

test.each(["app --password SECRET", "a: 1\ntoken: SECRET", "sh -c 'app https://a:SECRET@db/a?b=1'"])(
  "marks a changed credential in %j",
  (template) => {
    expect(maskCredentials(template.replace("SECRET", "old"), template.replace("SECRET", "new"))).toEqual({
      before: template.replace("SECRET", "(hidden)"),
      after: template.replace("SECRET", "(hidden, changed)"),
    });
  },
);

test.each([
  ["app --port 80 --password (hidden)", "app --port 80 --password hunter2 --verbose"],
  ["port: 80\npassword: (hidden, changed)\n  (hidden)\n  (hidden)", "port: 80\npassword: |\n  a\n  b"],
  ['{"port":80,"kms_master_key_id":"(hidden)"}', '{ "port": 80, "kms_master_key_id": "a" }'],
  ['{"a":["--token","80"],"token":"(hidden)"}', '{"a":["--token","80"],"token":"b"}'],
  ["https://a:(hidden)@db:80/a?sig=b", "https://a:hunter2@db:80/a?sig=b"],
])("accepts %j from a report of version 0.2, unless a visible part differs", (shown, actual) => {
  expect(isShownAs(shown, actual)).toBe(true);
  expect(isShownAs(shown, actual.replace("80", "81"))).toBe(false);
  expect(isShownAs(shown, `${actual}\nanother line`)).toBe(false);
});
