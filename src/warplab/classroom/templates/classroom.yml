name: Autograding Tests

"on": [push, repository_dispatch, workflow_dispatch]

permissions:
  checks: write
  actions: read
  contents: read

jobs:
  run-autograding-tests:
    runs-on: ubuntu-latest
    if: github.actor != 'github-classroom[bot]'
    timeout-minutes: 30
    env:
      WARPLAB_COMPILER: {{ compiler }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install Warplab
        run: python -m pip install --constraint {{ folder }}/constraints.txt {{ extras }}{{ folder }}/{{ wheel }}
      {% if rivals %}
      - name: Leave the pinned compiler as the only one
        run: python -m pip uninstall --yes {{ rivals }}
      {% endif %}
      {% for task in tasks %}
      - name: "{{ task.id }}"
        id: exercise{{ loop.index }}
        uses: classroom-resources/autograding-command-grader@v1
        with:
          test-name: "{{ task.id }}"
          command: python -P -m warplab.classroom.autograder github {{ task.id }}
          timeout: 3
          max-score: {{ (task.points * scale) | round | int }}
      {% endfor %}
      - name: Autograding Reporter
        uses: classroom-resources/autograding-grading-reporter@v1
        env:
          {% for task in tasks %}
          EXERCISE{{ loop.index }}_RESULTS: {{ '"${{ steps.exercise%d.outputs.result }}"' % loop.index }}
          {% endfor %}
        with:
          runners: {% for task in tasks %}exercise{{ loop.index }}{{ "," if not loop.last }}{% endfor %}

