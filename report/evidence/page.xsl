<?xml version="1.0" encoding="UTF-8"?>
<!-- Lays out the evidence's XML as one page. It counts and words things, and judges nothing. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:output method="html" encoding="UTF-8" doctype-system="about:legacy-compat" indent="yes"/>
  <xsl:param name="sha256"/>
  <xsl:param name="css"/>
  <xsl:key name="trace" match="/evidence/tests/trace" use="@test"/>
  <xsl:key name="link" match="/evidence/tests/requirement/verified-by" use="@test"/>
  <xsl:key name="compiler" match="/evidence/scope/unit" use="concat(@compiler, @target)"/>
  <xsl:variable name="totals" select="/evidence/results/criterion"/>
  <xsl:variable name="runs" select="/evidence/tests/run"/>
  <xsl:variable name="requirements" select="/evidence/tests/requirement"/>

  <xsl:template match="/evidence">
    <html lang="en">
      <head>
        <meta name="viewport" content="width=device-width, initial-scale=1"/>
        <title>Structural coverage evidence: <xsl:value-of select="@title"/></title>
        <style>
          <xsl:value-of select="$css"/>
          <xsl:value-of select="concat('@page { @bottom-left { font: 8pt sans-serif; content: &quot;Structural coverage evidence ', substring($sha256, 1, 16), '&quot;; } }')"/>
        </style>
      </head>
      <body>
        <xsl:call-template name="front"/>
        <xsl:apply-templates select="results"/>
        <xsl:apply-templates select="scope"/>
        <xsl:apply-templates select="definitions"/>
        <xsl:apply-templates select="tests"/>
        <xsl:call-template name="trace"/>
        <xsl:apply-templates select="coupling"/>
        <xsl:apply-templates select="gaps"/>
        <xsl:apply-templates select="manifest"/>
        <xsl:call-template name="sign-off"/>
        <xsl:call-template name="annexes"/>
      </body>
    </html>
  </xsl:template>

  <!-- Cells and words -->

  <xsl:template match="@*" mode="number"><td class="number"><xsl:value-of select="."/></td></xsl:template>
  <xsl:template match="@*" mode="word"><td class="word"><xsl:value-of select="."/></td></xsl:template>
  <xsl:template match="@*" mode="text"><td class="text"><xsl:value-of select="."/></td></xsl:template>
  <xsl:template match="@*" mode="name"><td class="name"><code><xsl:value-of select="."/></code></td></xsl:template>
  <xsl:template match="@*" mode="time"><xsl:value-of select="translate(., 'TZ', ' ')"/></xsl:template>

  <xsl:template match="*" mode="place">
    <code><b><xsl:value-of select="@function"/></b><xsl:value-of select="concat(' ', @file, ':', @line)"/></code>
  </xsl:template>

  <xsl:template match="*" mode="tally">
    <xsl:apply-templates select="@covered | @justified | @unmeasured | @open | @total | @percentage" mode="number"/>
  </xsl:template>

  <xsl:template name="tally-headings">
    <th class="number">Covered</th><th class="number">Justified</th><th class="number">Unmeasured</th>
    <th class="number">Open</th><th class="number">Total</th><th class="number">Tested</th>
  </xsl:template>

  <xsl:template match="@met" mode="state">
    <xsl:choose>
      <xsl:when test=". = 'true'"><b>met</b></xsl:when>
      <xsl:when test="../@required = 'false'">not met</xsl:when>
      <xsl:otherwise><span class="bad">NOT MET</span></xsl:otherwise>
    </xsl:choose>
  </xsl:template>

  <xsl:template match="@*" mode="state">
    <xsl:choose>
      <xsl:when test=". = 'passed' or . = 'covered' or . = 'justified' or . = 'fresh' or . = 'committed'"><xsl:value-of select="."/></xsl:when>
      <xsl:when test=". = 'none'">no verdict</xsl:when>
      <xsl:otherwise><span class="bad"><xsl:value-of select="translate(., '-', ' ')"/></span></xsl:otherwise>
    </xsl:choose>
  </xsl:template>

  <xsl:template match="@test" mode="test">
    <xsl:if test=". = ''"><i>unnamed</i></xsl:if>
    <code><xsl:value-of select="."/></code>
  </xsl:template>

  <!-- Descriptions have source text between backquotes. -->
  <xsl:template name="prose">
    <xsl:param name="text" select="@text"/>
    <xsl:param name="budget" select="100"/>
    <xsl:variable name="rest" select="substring-after($text, '`')"/>
    <xsl:choose>
      <xsl:when test="$budget and contains($rest, '`') and not(contains($text, &quot;'`'&quot;))">
        <xsl:value-of select="substring-before($text, '`')"/>
        <code><xsl:value-of select="substring-before($rest, '`')"/></code>
        <xsl:call-template name="prose">
          <xsl:with-param name="text" select="substring-after($rest, '`')"/>
          <xsl:with-param name="budget" select="$budget - 1"/>
        </xsl:call-template>
      </xsl:when>
      <xsl:otherwise><xsl:value-of select="$text"/></xsl:otherwise>
    </xsl:choose>
  </xsl:template>

  <!-- The first page -->

  <xsl:template name="finding">
    <xsl:param name="text"/>
    <xsl:param name="count"/>
    <xsl:param name="section"/>
    <tr>
      <td><xsl:value-of select="$text"/></td>
      <td class="number"><xsl:if test="$count > 0"><b><xsl:value-of select="$count"/></b></xsl:if><xsl:if test="$count = 0">0</xsl:if></td>
      <td class="number"><a href="#s{$section}"><xsl:value-of select="$section"/></a></td>
    </tr>
  </xsl:template>

  <xsl:template name="unlisted">
    <xsl:text>Open and unmeasured obligations are counted but not listed under these criteria, which are no target: </xsl:text>
    <xsl:for-each select="gaps/unlisted">
      <xsl:if test="position() > 1">, </xsl:if><xsl:value-of select="concat(@criterion, ' (', @count, ')')"/>
    </xsl:for-each>
    <xsl:text>. The format evidence-xml lists them all.</xsl:text>
  </xsl:template>

  <xsl:template name="front">
    <h1><small>Structural coverage evidence</small><xsl:value-of select="@title"/></h1>
    <table class="facts">
      <tr><th>Date</th><td><xsl:apply-templates select="@date" mode="time"/> UTC</td></tr>
      <tr><th>Tool</th><td><xsl:value-of select="@tool"/>, which is not itself certified</td></tr>
      <tr><th>Compiler and target</th><td>
        <xsl:for-each select="scope/unit[generate-id() = generate-id(key('compiler', concat(@compiler, @target)))]">
          <div><xsl:value-of select="concat(@compiler, ' for ', @target)"/></div>
        </xsl:for-each>
      </td></tr>
      <tr><th>Commit</th><td>
        <code><xsl:value-of select="scope/@commit"/></code>
        <xsl:if test="not(scope/@commit)">None was found; the manifest identifies the sources</xsl:if>
        <xsl:if test="scope/source[@state != 'committed']">
          <div class="bad">Sources that differ from it or are not in it: <xsl:value-of select="count(scope/source[@state != 'committed'])"/></div>
        </xsl:if>
      </td></tr>
      <tr><th>Scope</th><td><xsl:value-of select="concat('Functions: ', count(results/function), '. Source files: ', count(scope/source), '. Runs that count: ', count($runs[@standing = 'counted']), '. Requirements: ', count($requirements), '.')"/></td></tr>
      <tr><th>MC/DC variant</th><td><xsl:value-of select="definitions/@mcdc"/></td></tr>
      <xsl:if test="definitions/@sidetrips = 'true'">
        <tr><th>Du-paths</th><td>One also counts if it was toured with sidetrips (<code>--tour=sidetrip</code>)</td></tr>
      </xsl:if>
      <tr><th>XML twin, SHA-256</th><td><code><xsl:value-of select="$sha256"/></code></td></tr>
    </table>
    <xsl:for-each select="results/profile">
      <p class="verdict">
        <xsl:if test="not(starts-with(@name, @standard))"><xsl:value-of select="concat(@standard, ', ')"/></xsl:if>
        <xsl:value-of select="@name"/>: the structural coverage targets are <xsl:apply-templates select="@met" mode="state"/>
      </p>
    </xsl:for-each>
    <xsl:if test="scope/@lost-sidecars > 0">
      <p class="bad">No target can be met, because files that ran have no sidecar: <xsl:value-of select="scope/@lost-sidecars"/>. Section 2 names them.</p>
    </xsl:if>
    <xsl:if test="results/minimum[@met = 'false']">
      <p class="verdict">The project's own minimums are <span class="bad">NOT MET</span></p>
    </xsl:if>
    <p>This verdict is about coverage alone. Read it with these findings.</p>
    <xsl:variable name="gaps" select="gaps/function/obligation[@target = 'true']"/>
    <table>
      <thead><tr><th>Finding</th><th class="number">Count</th><th class="number">Section</th></tr></thead>
      <xsl:call-template name="finding"><xsl:with-param name="text">Open obligations under the targets</xsl:with-param>
        <xsl:with-param name="count" select="count($gaps[@status = 'open'])"/><xsl:with-param name="section" select="7"/></xsl:call-template>
      <xsl:call-template name="finding"><xsl:with-param name="text">Unmeasured obligations under the targets</xsl:with-param>
        <xsl:with-param name="count" select="count($gaps[@status = 'unmeasured'])"/><xsl:with-param name="section" select="7"/></xsl:call-template>
      <xsl:call-template name="finding"><xsl:with-param name="text">Obligations under the targets that are justified, not tested</xsl:with-param>
        <xsl:with-param name="count" select="count($gaps[@status = 'justified'])"/><xsl:with-param name="section" select="7"/></xsl:call-template>
      <xsl:call-template name="finding"><xsl:with-param name="text">Justifications that do not count</xsl:with-param>
        <xsl:with-param name="count" select="count(gaps/justification[@state != 'fresh'])"/><xsl:with-param name="section" select="7"/></xsl:call-template>
      <xsl:call-template name="finding"><xsl:with-param name="text">Excluded files, and functions not fully measured</xsl:with-param>
        <xsl:with-param name="count" select="count(scope/excluded-file) + count(scope/unmeasured-function)"/><xsl:with-param name="section" select="2"/></xsl:call-template>
      <xsl:call-template name="finding"><xsl:with-param name="text">Tests that failed or were interrupted</xsl:with-param>
        <xsl:with-param name="count" select="count($runs[@standing = 'failed' and @verdict != 'none']) + count(tests/unmatched-case[@result = 'failed'])"/><xsl:with-param name="section" select="4"/></xsl:call-template>
      <xsl:call-template name="finding"><xsl:with-param name="text">Runs that are left out</xsl:with-param>
        <xsl:with-param name="count" select="count($runs[@standing != 'counted'])"/><xsl:with-param name="section" select="4"/></xsl:call-template>
      <xsl:call-template name="finding"><xsl:with-param name="text">Runs that count, but have no verdict or did not finish</xsl:with-param>
        <xsl:with-param name="count" select="count($runs[@standing = 'counted' and (@verdict = 'none' or @finished = 'false')])"/><xsl:with-param name="section" select="4"/></xsl:call-template>
      <xsl:if test="tests/unmatched-case">
        <xsl:call-template name="finding"><xsl:with-param name="text">JUnit cases that match no run</xsl:with-param>
          <xsl:with-param name="count" select="count(tests/unmatched-case)"/><xsl:with-param name="section" select="4"/></xsl:call-template>
      </xsl:if>
      <xsl:if test="not($requirements)">
        <tr><td>No requirements were given, so no test is shown to be based on one</td><td/><td class="number"><a href="#s5">5</a></td></tr>
      </xsl:if>
      <xsl:if test="$requirements">
        <xsl:call-template name="finding"><xsl:with-param name="text">Requirements that lack a test, or have one that did not pass</xsl:with-param>
          <xsl:with-param name="count" select="count($requirements[@state != 'passed'])"/><xsl:with-param name="section" select="5"/></xsl:call-template>
        <xsl:call-template name="finding"><xsl:with-param name="text">Functions whose coverage needs tests without a requirement</xsl:with-param>
          <xsl:with-param name="count" select="count(untraced/function[obligation/@basis = 'none'])"/><xsl:with-param name="section" select="5"/></xsl:call-template>
      </xsl:if>
      <xsl:if test="$runs[@basis = 'generated']">
        <xsl:call-template name="finding"><xsl:with-param name="text">Functions whose coverage needs generated tests</xsl:with-param>
          <xsl:with-param name="count" select="count(untraced/function[obligation/@basis = 'generated'])"/><xsl:with-param name="section" select="5"/></xsl:call-template>
      </xsl:if>
    </table>
    <xsl:if test="gaps/unlisted"><p id="unlisted"><xsl:call-template name="unlisted"/></p></xsl:if>
    <nav>
      <h3>Contents</h3>
      <ol>
        <li><a href="#s1">Targets and results</a></li><li><a href="#s2">Scope and build</a></li>
        <li><a href="#s3">Definitions and limits</a></li><li><a href="#s4">Tests and verdicts</a></li>
        <li><a href="#s5">Requirements</a></li><li><a href="#s6">Data and control coupling</a></li>
        <li><a href="#s7">Obligations that are not covered</a></li><li><a href="#s8">Manifest</a></li>
        <li><a href="#s9">Sign-off</a></li>
      </ol>
      <p>Annexes: <a href="#a">A, results by function</a>; <a href="#b">B, gaps outside the targets</a>; <a href="#c">C, notes</a>.</p>
    </nav>
  </xsl:template>

  <!-- Sections -->

  <xsl:template match="results">
    <h2 id="s1">1 Targets and results</h2>
    <xsl:apply-templates select="profile/target[not(@table = preceding-sibling::target/@table)]" mode="table"/>
    <p>
      <xsl:text>Every target is 100%, covered or justified. </xsl:text>
      <xsl:if test="profile/target/recommendation[@sign = '++']">++ is highly recommended and decides the verdict; + is recommended and is shown for information. </xsl:if>
      <xsl:text>The licensed copy of the standard governs.</xsl:text>
      <xsl:if test="not($runs[@standing = 'counted'])"> <span class="bad"> No run counts, so nothing is covered.</span></xsl:if>
    </p>
    <xsl:if test="minimum">
      <h3>The project's own minimums</h3>
      <table>
        <thead><tr><th>Criterion</th><th>Files</th><th class="number">Minimum</th><xsl:call-template name="tally-headings"/><th>Result</th></tr></thead>
        <xsl:for-each select="minimum">
          <tr>
            <xsl:apply-templates select="@criterion" mode="word"/>
            <td><code><xsl:value-of select="@files"/></code><xsl:if test="not(@files)">all</xsl:if></td>
            <td class="number"><xsl:value-of select="format-number(@percent, '0.####')"/>%</td>
            <xsl:apply-templates select="." mode="tally"/>
            <td class="word"><xsl:apply-templates select="@met" mode="state"/></td>
          </tr>
        </xsl:for-each>
      </table>
    </xsl:if>
    <h3>All measured criteria</h3>
    <table class="whole">
      <thead><tr><th>Criterion</th><th>Role</th><xsl:call-template name="tally-headings"/></tr></thead>
      <xsl:for-each select="criterion">
        <xsl:sort select="@target" order="descending"/>
        <tr>
          <xsl:apply-templates select="@name" mode="word"/>
          <td><xsl:if test="@target = 'true'"><b>target</b></xsl:if><xsl:if test="@target = 'false'">supporting</xsl:if></td>
          <xsl:apply-templates select="." mode="tally"/>
        </tr>
      </xsl:for-each>
    </table>
  </xsl:template>

  <xsl:template match="target" mode="table">
    <xsl:variable name="level" select="../@level"/>
    <h3>
      <xsl:value-of select="concat(../@standard, ', ', @table)"/>
      <xsl:if test="@table = 'Table 9'">: software unit level</xsl:if>
      <xsl:if test="@table = 'Table 12'">: software architectural level</xsl:if>
    </h3>
    <table class="whole">
      <thead><tr>
        <th colspan="2">Metric</th>
        <xsl:apply-templates select="recommendation/@level"/>
        <xsl:call-template name="tally-headings"/><th>Result</th>
      </tr></thead>
      <xsl:for-each select="../target[@table = current()/@table]">
        <xsl:variable name="own" select="$totals[@name = current()/needs[1]/@criterion]"/>
        <tr>
          <xsl:apply-templates select="@row" mode="word"/>
          <td><xsl:value-of select="@metric"/><xsl:if test="needs[2]"> *</xsl:if></td>
          <xsl:apply-templates select="recommendation/@sign"/>
          <xsl:apply-templates select="$own" mode="tally"/>
          <xsl:if test="not($own)"><td colspan="6">The build does not measure <xsl:value-of select="needs/@criterion"/></td></xsl:if>
          <td class="word">
            <xsl:if test="recommendation[@level = $level]/@sign = '-'">not asked</xsl:if>
            <xsl:apply-templates select="self::*[recommendation[@level = $level]/@sign != '-']/@met" mode="state"/>
          </td>
        </tr>
      </xsl:for-each>
    </table>
    <xsl:for-each select="../target[@table = current()/@table][needs[2]]">
      <p class="footnote">
        <xsl:value-of select="concat('* Row ', @row, ' shows ', needs/@criterion, ', and its result also needs ')"/>
        <xsl:for-each select="needs[position() > 1]">
          <xsl:if test="position() > 1">, </xsl:if>
          <xsl:value-of select="@criterion"/><xsl:if test="@met = 'false'"> (not met)</xsl:if>
        </xsl:for-each>
        <xsl:text>.</xsl:text>
      </p>
    </xsl:for-each>
  </xsl:template>

  <xsl:template name="level-class">
    <xsl:attribute name="class">level<xsl:if test="../@level = ancestor::profile/@level"> chosen</xsl:if></xsl:attribute>
  </xsl:template>

  <xsl:template match="recommendation/@level">
    <th><xsl:call-template name="level-class"/><xsl:value-of select="."/></th>
  </xsl:template>

  <xsl:template match="recommendation/@sign">
    <td>
      <xsl:call-template name="level-class"/>
      <xsl:choose><xsl:when test=". = 'required'">yes</xsl:when><xsl:otherwise><xsl:value-of select="."/></xsl:otherwise></xsl:choose>
    </td>
  </xsl:template>

  <xsl:template match="scope">
    <h2 id="s2">2 Scope and build</h2>
    <h3>Sources</h3>
    <p>Section 8 has the hash of each.</p>
    <table>
      <thead><tr><th>File</th><th class="number">Functions in scope</th><xsl:if test="@commit"><th>Against the commit</th></xsl:if></tr></thead>
      <xsl:for-each select="source">
        <tr>
          <xsl:apply-templates select="@file" mode="name"/><xsl:apply-templates select="@functions" mode="number"/>
          <xsl:if test="@state"><td><xsl:apply-templates select="@state" mode="state"/></td></xsl:if>
        </tr>
      </xsl:for-each>
    </table>
    <h3>Exclusions</h3>
    <xsl:if test="not(excluded-file | unmeasured-function)"><p>No compiled file is excluded, and no function is opted out.</p></xsl:if>
    <xsl:if test="excluded-file | unmeasured-function">
      <table>
        <thead><tr><th>File or function</th><th>Effect</th><th>Reason</th></tr></thead>
        <xsl:for-each select="excluded-file">
          <tr><xsl:apply-templates select="@file" mode="name"/><td>In no total</td><xsl:apply-templates select="@reason" mode="text"/></tr>
        </xsl:for-each>
        <xsl:for-each select="unmeasured-function">
          <tr><td class="name"><xsl:apply-templates select="." mode="place"/></td><td>Has unmeasured obligations</td><xsl:apply-templates select="@reason" mode="text"/></tr>
        </xsl:for-each>
      </table>
    </xsl:if>
    <h3>Translation units</h3>
    <table>
      <thead><tr><th>Unit</th><th>Compiler and target</th><th>Options, as the compiler proper received them</th></tr></thead>
      <xsl:for-each select="unit">
        <tr>
          <xsl:apply-templates select="@file" mode="name"/>
          <td class="word"><xsl:value-of select="@compiler"/><br/><xsl:value-of select="@target"/></td>
          <td>
            <code><xsl:value-of select="@options"/></code>
            <xsl:for-each select="@include | @exclude"><div><xsl:value-of select="name()"/>: <code><xsl:value-of select="."/></code></div></xsl:for-each>
          </td>
        </tr>
      </xsl:for-each>
    </table>
  </xsl:template>

  <xsl:template match="definitions/*">
    <tr><th><xsl:value-of select="@name"/></th><xsl:apply-templates select="@text" mode="text"/></tr>
  </xsl:template>

  <xsl:template match="definitions">
    <h2 id="s3">3 Definitions and limits</h2>
    <h3>What this evidence does and does not show</h3>
    <table class="facts"><xsl:apply-templates select="limit"/></table>
    <h3>Terms</h3>
    <table class="facts"><xsl:apply-templates select="term"/></table>
    <h3>Criteria</h3>
    <p>
      <xsl:text>The verdict uses </xsl:text><b><xsl:value-of select="@mcdc"/> MC/DC</b>
      <xsl:if test="@sidetrips = 'true'">. <b>A du-path also counts if it was toured with sidetrips</b></xsl:if>
      <xsl:text>.</xsl:text>
    </p>
    <table class="facts"><xsl:apply-templates select="meaning"/></table>
  </xsl:template>

  <xsl:template match="tests">
    <h2 id="s4">4 Tests and verdicts</h2>
    <xsl:if test="not(run)"><p>No runs were found.</p></xsl:if>
    <xsl:if test="run">
      <table>
        <thead><tr><th>Test</th><th>Requirements</th><th>Started (UTC)</th><th>Verdict</th><th>Coverage</th></tr></thead>
        <xsl:apply-templates select="run"/>
      </table>
    </xsl:if>
    <xsl:if test="unmatched-case">
      <h3>JUnit cases that match no run</h3>
      <table>
        <thead><tr><th>Case</th><th>Class</th><th>Result</th><th>File</th></tr></thead>
        <xsl:for-each select="unmatched-case">
          <tr>
            <xsl:apply-templates select="@name | @class" mode="name"/>
            <td><xsl:apply-templates select="@result" mode="state"/></td>
            <xsl:apply-templates select="@junit" mode="name"/>
          </tr>
        </xsl:for-each>
      </table>
    </xsl:if>
  </xsl:template>

  <xsl:template match="run">
    <tr>
      <td class="name"><xsl:apply-templates select="@test" mode="test"/></td>
      <td>
        <xsl:if test="@basis != 'requirement'"><i><xsl:value-of select="@basis"/></i></xsl:if>
        <xsl:for-each select="key('link', self::*[@basis = 'requirement']/@test)">
          <xsl:if test="position() > 1">, </xsl:if><xsl:value-of select="../@id"/>
        </xsl:for-each>
      </td>
      <td class="word"><xsl:apply-templates select="@start" mode="time"/></td>
      <td><xsl:apply-templates select="@verdict" mode="state"/><xsl:if test="@junit"> (JUnit)</xsl:if></td>
      <td class="text">
        <xsl:if test="@standing = 'counted'">counts</xsl:if>
        <xsl:if test="@standing != 'counted'"><b>left out</b>: <xsl:value-of select="@reason"/></xsl:if>
        <xsl:if test="@finished = 'false'">; <b>did not finish</b></xsl:if>
      </td>
    </tr>
  </xsl:template>

  <xsl:template name="trace">
    <h2 id="s5">5 Requirements</h2>
    <xsl:if test="not($requirements)"><p>No requirements were given, so this document holds no trace to them.</p></xsl:if>
    <xsl:if test="$requirements">
      <h3>From requirement to test to code</h3>
      <table>
        <thead><tr><th>Test</th><th>Result</th><th>Function entered</th><th class="number">Statements</th><th>Lines run</th></tr></thead>
        <xsl:for-each select="$requirements">
          <tr class="group"><th colspan="5" class="text">
            <b><xsl:value-of select="@id"/></b> (<xsl:apply-templates select="@state" mode="state"/>) <xsl:value-of select="@text"/>
          </th></tr>
          <xsl:apply-templates select="verified-by"/>
        </xsl:for-each>
      </table>
    </xsl:if>
    <xsl:apply-templates select="untraced"/>
  </xsl:template>

  <xsl:template match="verified-by">
    <xsl:variable name="reached" select="key('trace', @test)/reaches"/>
    <tr>
      <xsl:apply-templates select="@test" mode="name"/>
      <td class="word"><xsl:apply-templates select="@state" mode="state"/></td>
      <xsl:apply-templates select="$reached[1]"/>
      <xsl:if test="not($reached)"><td colspan="3">No code is traced to it</td></xsl:if>
    </tr>
    <xsl:for-each select="$reached[position() > 1]"><tr><td colspan="2"/><xsl:apply-templates select="."/></tr></xsl:for-each>
  </xsl:template>

  <xsl:template match="reaches">
    <td class="name"><xsl:apply-templates select="." mode="place"/></td>
    <td class="number"><xsl:value-of select="concat(@covered, '/', @total)"/></td>
    <td><xsl:value-of select="@lines"/></td>
  </xsl:template>

  <xsl:template match="untraced">
    <h3>Coverage by the basis of its tests</h3>
    <p>A generated test follows from the code, so it verifies no requirement. Section 1 counts all three columns.</p>
    <table class="whole">
      <thead><tr>
        <th>Criterion</th><th class="number">By requirement-based tests</th><th class="number">Added by other tests</th>
        <th class="number">Added by generated tests</th><th class="number">Total</th>
      </tr></thead>
      <xsl:for-each select="share[@criterion = $totals[@target = 'true']/@name]">
        <tr>
          <xsl:apply-templates select="@criterion" mode="word"/>
          <xsl:apply-templates select="@requirement | @none | @generated" mode="number"/>
          <xsl:apply-templates select="$totals[@name = current()/@criterion]/@total" mode="number"/>
        </tr>
      </xsl:for-each>
    </table>
    <xsl:if test="function">
      <h3>Code that requirement-based tests alone do not cover</h3>
      <p>Each needs a requirement, or may be unintended function. A function's entry stands for all that those tests cover in it.</p>
      <table>
        <thead><tr><th class="number">Line</th><th>Criterion</th><th>Obligation</th><th>Covered with</th></tr></thead>
        <xsl:for-each select="function">
          <tr class="group"><th colspan="4"><xsl:apply-templates select="." mode="place"/></th></tr>
          <xsl:for-each select="obligation">
            <xsl:sort select="@line" data-type="number"/>
            <tr>
              <xsl:apply-templates select="." mode="line"/><xsl:apply-templates select="@criterion" mode="word"/>
              <td class="text"><xsl:call-template name="prose"/></td>
              <td class="name"><xsl:apply-templates select="@test" mode="test"/></td>
            </tr>
          </xsl:for-each>
        </xsl:for-each>
      </table>
    </xsl:if>
  </xsl:template>

  <xsl:template match="coupling">
    <h2 id="s6">6 Data and control coupling</h2>
    <h3>Data coupling: which reads of a global saw which writes</h3>
    <xsl:if test="not($totals[@name = 'coupling'])"><p>The build does not measure data coupling.</p></xsl:if>
    <xsl:if test="$totals[@name = 'coupling'] and not(data)"><p>No measured function reads a global that another writes by name.</p></xsl:if>
    <xsl:if test="data">
      <table>
        <thead><tr><th>Global</th><th>Written in</th><th>Read in</th><th>Status</th></tr></thead>
        <xsl:for-each select="data">
          <tr>
            <xsl:apply-templates select="@global" mode="name"/>
            <xsl:for-each select="write | read"><td class="name"><xsl:apply-templates select="." mode="place"/></td></xsl:for-each>
            <td class="word"><xsl:apply-templates select="@status" mode="state"/></td>
          </tr>
        </xsl:for-each>
      </table>
    </xsl:if>
    <h3>Control coupling: which component calls which</h3>
    <p>
      <xsl:text>A component is a source file, and the figures count call sites. Calls through pointers and to code that is not measured count under call coverage, but are not in this section.</xsl:text>
      <xsl:if test="not(control)"> No component calls another by name.</xsl:if>
    </p>
    <xsl:if test="control">
      <table>
        <thead><tr><th>Caller</th><th>Called function</th><xsl:call-template name="tally-headings"/></tr></thead>
        <xsl:for-each select="control">
          <tr>
            <xsl:apply-templates select="@caller" mode="name"/>
            <td class="name"><xsl:apply-templates select="." mode="place"/></td>
            <xsl:apply-templates select="." mode="tally"/>
          </tr>
        </xsl:for-each>
      </table>
    </xsl:if>
  </xsl:template>

  <xsl:template match="obligation" mode="line">
    <td class="number"><xsl:if test="@file"><xsl:value-of select="@file"/>:</xsl:if><xsl:value-of select="concat(@line, ':', @column)"/></td>
  </xsl:template>

  <xsl:template match="gaps" mode="table">
    <xsl:param name="target"/>
    <xsl:variable name="functions" select="function[obligation/@target = $target]"/>
    <xsl:if test="not($functions)"><p>There are none to list.</p></xsl:if>
    <xsl:if test="$functions">
      <table>
        <thead><tr><th class="number">Line</th><th>Obligation</th><th>Criteria</th><th>Status</th></tr></thead>
        <xsl:for-each select="$functions">
          <tr class="group"><th colspan="4"><xsl:apply-templates select="." mode="place"/></th></tr>
          <xsl:for-each select="obligation[@target = $target]">
            <tr>
              <xsl:apply-templates select="." mode="line"/>
              <td class="text"><xsl:call-template name="prose"/></td>
              <td class="criteria"><xsl:value-of select="@criteria"/></td>
              <td class="word">
                <xsl:apply-templates select="@status" mode="state"/>
                <xsl:if test="@justification">, see <a href="#j{@justification}">J<xsl:value-of select="@justification"/></a></xsl:if>
              </td>
            </tr>
          </xsl:for-each>
        </xsl:for-each>
      </table>
    </xsl:if>
  </xsl:template>

  <xsl:template match="gaps">
    <h2 id="s7">7 Obligations that are not covered</h2>
    <h3>Open, unmeasured and justified obligations under the targets</h3>
    <xsl:apply-templates select="." mode="table"><xsl:with-param name="target" select="'true'"/></xsl:apply-templates>
    <h3>Justifications</h3>
    <xsl:if test="not(justification)"><p>There are none.</p></xsl:if>
    <xsl:if test="justification">
      <p>Only a fresh one counts: it is approved, and its function has not changed since.</p>
      <table>
        <thead><tr><th>No.</th><th>What is justified, and why</th><th>Author</th><th>Approver</th><th>State</th></tr></thead>
        <xsl:for-each select="justification">
          <tr id="j{@number}">
            <td>J<xsl:value-of select="@number"/></td>
            <td class="text">
              <xsl:call-template name="prose"><xsl:with-param name="text" select="@about"/></xsl:call-template>
              <div><b><xsl:value-of select="@category"/>: </b><xsl:value-of select="@reason"/></div>
              <code><xsl:value-of select="@origin"/></code>
            </td>
            <td class="name"><xsl:value-of select="@author"/></td><td class="name"><xsl:value-of select="@approver"/></td>
            <td><xsl:apply-templates select="@state" mode="state"/></td>
          </tr>
        </xsl:for-each>
      </table>
    </xsl:if>
  </xsl:template>

  <xsl:template match="manifest">
    <h2 id="s8">8 Manifest</h2>
    <p><code>structcov verify</code>, given this page with its XML twin beside it, checks these hashes and that the page is unedited.</p>
    <table>
      <thead><tr><th>Kind</th><th>File</th><th>SHA-256</th></tr></thead>
      <xsl:for-each select="input">
        <tr>
          <xsl:apply-templates select="@kind" mode="word"/><xsl:apply-templates select="@file" mode="name"/>
          <td class="hash"><xsl:value-of select="@sha256"/></td>
        </tr>
      </xsl:for-each>
    </table>
  </xsl:template>

  <xsl:template name="sign-off">
    <section class="whole">
      <h2 id="s9">9 Sign-off</h2>
      <p>These signatures apply to this document and its annexes, whose XML twin has the SHA-256<br/><code><xsl:value-of select="$sha256"/></code></p>
      <table class="signatures">
        <thead><tr><th>Role</th><th>Name</th><th>Date</th><th>Signature</th></tr></thead>
        <tr><th>Prepared by</th><td/><td/><td/></tr>
        <tr><th>Reviewed by</th><td/><td/><td/></tr>
        <tr><th>Approved by</th><td/><td/><td/></tr>
      </table>
    </section>
  </xsl:template>

  <xsl:template name="annexes">
    <h2 id="a" class="annex">Annex A: results by function</h2>
    <p>Covered obligations over the total; j counts the justified, and u the unmeasured.</p>
    <table>
      <thead><tr><th>Function</th><xsl:for-each select="$totals[@target = 'true']"><th class="number"><xsl:value-of select="@name"/></th></xsl:for-each></tr></thead>
      <xsl:for-each select="results/function">
        <tr>
          <td class="name"><xsl:apply-templates select="." mode="place"/></td>
          <xsl:for-each select="criterion">
            <td class="number">
              <xsl:if test="@open + @unmeasured > 0"><xsl:attribute name="class">number bad</xsl:attribute></xsl:if>
              <xsl:value-of select="concat(@covered, '/', @total)"/>
              <xsl:if test="@justified > 0"><xsl:value-of select="concat(' ', @justified, 'j')"/></xsl:if>
              <xsl:if test="@unmeasured > 0"><xsl:value-of select="concat(' ', @unmeasured, 'u')"/></xsl:if>
            </td>
          </xsl:for-each>
        </tr>
      </xsl:for-each>
    </table>
    <h2 id="b">Annex B: gaps outside the targets</h2>
    <p>
      <xsl:text>These obligations of the supporting criteria decide no verdict.</xsl:text>
      <xsl:if test="gaps/unlisted"><b><xsl:text> </xsl:text><xsl:call-template name="unlisted"/></b></xsl:if>
    </p>
    <xsl:apply-templates select="gaps" mode="table"><xsl:with-param name="target" select="'false'"/></xsl:apply-templates>
    <h2 id="c">Annex C: notes</h2>
    <p>Constant decisions and conditions, dead definitions, and variables with approximate pairs.<xsl:if test="not(gaps/function/note)"> There are none.</xsl:if></p>
    <xsl:if test="gaps/function/note">
      <table>
        <thead><tr><th class="number">Line</th><th>Note</th><th>Text</th></tr></thead>
        <xsl:for-each select="gaps/function[note]">
          <tr class="group"><th colspan="3"><xsl:apply-templates select="." mode="place"/></th></tr>
          <xsl:for-each select="note">
            <tr><xsl:apply-templates select="@line" mode="number"/><xsl:apply-templates select="@meaning" mode="text"/><xsl:apply-templates select="@text" mode="name"/></tr>
          </xsl:for-each>
        </xsl:for-each>
      </table>
    </xsl:if>
  </xsl:template>
</xsl:stylesheet>
