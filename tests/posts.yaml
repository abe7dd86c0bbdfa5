# yaml-language-server: $schema=../schemas/test.schema.json
tests:
  - name: lists only ids and titles
    tool: list_posts
    arguments: { userId: 1 }
    responses:
      - json: [{ userId: 1, id: 7, title: Hello, body: A long text. }]
    expect:
      requests:
        - { method: GET, url: "https://jsonplaceholder.typicode.com/posts?userId=1" }
      json: [{ id: 7, title: Hello }]

  - name: keeps a title that looks like JSON as text
    tool: create_post
    arguments: &post { userId: 1, title: '", "admin": true', body: Text. }
    responses:
      - { status: 201, json: { id: 101, title: Hello } }
    expect:
      requests:
        - { method: POST, url: /posts, json: *post }

  - name: refuses an id that is a path
    tool: get_post
    arguments: { id: 1/comments }
    expect: { requests: none, error: true, contains: integer }
