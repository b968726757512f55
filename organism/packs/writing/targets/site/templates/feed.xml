<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<id>{{ id }}</id>
<title>{{ site.title }}</title>
{% if site.description %}
<subtitle>{{ site.description }}</subtitle>
{% endif %}
<updated>{{ updated | stamp }}</updated>
<author><name>{{ site.author or site.title }}</name></author>
<link rel="self" type="application/atom+xml" href="{{ base }}feed.xml"/>
<link rel="alternate" type="text/html" href="{{ base or 'index.html' }}"/>
{% for post, urn, body in latest %}
<entry xml:lang="{{ post.language }}">
<id>{{ urn }}</id>
<title>{{ post.title }}</title>
<link rel="alternate" type="text/html" href="{{ base }}{{ post | folder }}{{ '' if base else 'index.html' }}"/>
<published>{{ post.date | stamp }}</published>
<updated>{{ post.updated | stamp }}</updated>
{% if post.author %}
<author><name>{{ post.author }}</name></author>
{% endif %}
{% for tag in post.tags %}
<category term="{{ tag }}"/>
{% endfor %}
{% if post.description or post.deck %}
<summary>{{ post.description or post.deck }}</summary>
{% endif %}
<content type="html"{% if base %} xml:base="{{ base }}{{ post | folder }}"{% endif %}>{{ body }}</content>
</entry>
{% endfor %}
</feed>
