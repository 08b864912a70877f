version: 1
findings:
  - id: "mine/reduce/max/i32/values=71504dffd5732ce3"
    kind: "wrong-value"
    version: "1.2"
    max_error: 2.1
    max_share: 1
    witness: "mine/reduce/max/i32/values=71504dffd5732ce3"
    reason: "the result is wrong"
