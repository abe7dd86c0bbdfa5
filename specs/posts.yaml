# Hand-written tools for JSONPlaceholder, a public test API. It answers a POST but stores nothing.
specVersion: 1
name: posts
version: 1.0.0
description: Read and write blog posts on JSONPlaceholder.

tools:
  - name: list_posts
    description: The ids and titles of one user's posts.
    input:
      type: object
      properties:
        userId: { type: integer, minimum: 1 }
      required: [userId]
    http:
      url: https://jsonplaceholder.typicode.com/posts
      query: { userId: "{{input.userId}}" }
    output:
      select: "[].{id: id, title: title}"

  - name: get_post
    description: One post, with its text.
    input:
      type: object
      properties:
        id: { type: integer, minimum: 1 }
      required: [id]
    http:
      url: https://jsonplaceholder.typicode.com/posts/{{input.id}}
    output:
      select: "{id: id, title: title, body: body}"
      schema:
        type: object
        properties:
          id: { type: integer }
          title: { type: string }
          body: { type: string }
        required: [id, title, body]

  - name: create_post
    description: Publish a post as a user.
    input:
      type: object
      properties:
        userId: { type: integer, minimum: 1 }
        title: { type: string, minLength: 1, maxLength: 200 }
        body: { type: string }
      required: [userId, title, body]
    http:
      method: POST
      url: https://jsonplaceholder.typicode.com/posts
      body:
        userId: "{{input.userId}}"
        title: "{{input.title}}"
        body: "{{input.body}}"
    output:
      select: "{id: id, title: title}"
