<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="{{ passed + failed + incomplete }}" failures="{{ failed }}" errors="{{ incomplete }}">
<testsuite name="afteraction" tests="{{ passed + failed + incomplete }}" failures="{{ failed }}" errors="{{ incomplete }}">
{%- for case in cases %}
<testcase classname="afteraction" name="{{ case.name }}" time="{{ case.seconds|short }}">
{%- if case.outcome == "incomplete" %}<error type="incomplete" message="{{ case.incomplete[0] }}">{% for line in case.incomplete %}{{ line }}
{% endfor %}</error>
{%- elif not case.passed %}<failure message="{{ case.failures[0] }}">{% for failure in case.failures %}{{ failure }}
{% endfor %}</failure>{% endif -%}
</testcase>
{%- endfor %}
</testsuite>
</testsuites>
