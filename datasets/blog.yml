# A blogging site, on which a few users write most of the blogs and a few blogs get most of the visits.
schema: blog
duration: 1m
workerThreads: 4
variables:
  blogs: ${int(100000 * scale)}
  users: ${greatest(1, blogs / 5)}
  user_pct: 5             # so many percent of the users
  user_share: 95          # own so many percent of the blogs
  user_levels: 200
  blog_pct: 5             # the same for blogs and their visits
  blog_share: 95
  blog_levels: 200
  title_min: 10
  title_max: 30
  abstract_min: 10
  abstract_max: 500
  content_min: 20
  content_max: 20000
  content_mean: 2000
  any_user: Skewed,1,${users + 1},${user_pct},${user_share},${user_levels}
  any_blog: Skewed,1,${blogs + 1},${blog_pct},${blog_share},${blog_levels}
  any_title: VariableString,${title_min},${title_max}
  any_abstract: Prose,${abstract_min},${abstract_max}
  any_content: Prose,${content_min},${content_max},${content_mean}
  any_audience: Expression,case when random(1, 100) <= 91 then -100 when random(1, 9) = 1 then 100 else 10000 end
buildIndexes: {postgres: after, oracle: after}
afterPreload: after-preload
tables:
  - {name: blog, preload: "${blogs}"}
scripts:
  - name: list-blogs
    weight: 30
    sql: |
      \set user generate('${any_user}')
      SELECT id, userid, title, abstract, allowview, publishtime, accesscount, commentcount FROM blog
      WHERE userid = :user AND allowview <= 0 ORDER BY publishtime DESC LIMIT 10
  - name: show-blog
    weight: 60
    sql: |
      \set id generate('${any_blog}')
      SELECT * FROM blog WHERE id = :id
  - name: show-siblings
    weight: 60
    sql: |
      \set id generate('${any_blog}')
      SELECT userid, publishtime FROM blog WHERE id = :id \gset own_
      SELECT id, title FROM blog WHERE userid = :own_userid AND publishtime < :own_publishtime AND allowview <= 0
      ORDER BY publishtime DESC LIMIT 1 \;
      SELECT id, title FROM blog WHERE userid = :own_userid AND publishtime > :own_publishtime AND allowview <= 0
      ORDER BY publishtime LIMIT 1
  - name: update-access
    weight: 60
    sql: |
      \set id generate('${any_blog}')
      UPDATE blog SET accesscount = accesscount + 1 WHERE id = :id
  - name: update-comment
    weight: 10
    sql: |
      \set id generate('${any_blog}')
      UPDATE blog SET commentcount = commentcount + 1 WHERE id = :id
  - name: publish-blog
    weight: 10
    sql: |
      \set id unique_id()
      \set user generate('${any_user}')
      \set title generate('${any_title}')
      \set abstract generate('${any_abstract}')
      \set content generate('${any_content}')
      \set audience int(generate('${any_audience}'))
      \set now now_ms()
      INSERT INTO blog (id, userid, title, abstract, content, allowview, publishtime, accesscount, commentcount)
      VALUES (:id, :user, :title, :abstract, :content, :audience, :now, 0, 0)
  - name: update-blog
    weight: 2
    sql: |
      \set id generate('${any_blog}')
      \set title generate('${any_title}')
      \set abstract generate('${any_abstract}')
      \set content generate('${any_content}')
      \set now now_ms()
      UPDATE blog SET title = :title, abstract = :abstract, content = :content, publishtime = :now WHERE id = :id
