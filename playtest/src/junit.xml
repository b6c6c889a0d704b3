<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="{{ passed + failed }}" failures="{{ failed }}">
<testsuite name="afteraction" tests="{{ passed + failed }}" failures="{{ failed }}">
{%- for case in cases %}
<testcase classname="afteraction" name="{{ case.name }}" time="{{ case.seconds|short }}">
{%- if not case.passed %}<failure message="{{ case.failures[0] }}">{% for failure in case.failures %}{{ failure }}
{% endfor %}</failure>{% endif -%}
</testcase>
{%- endfor %}
</testsuite>
</testsuites>
