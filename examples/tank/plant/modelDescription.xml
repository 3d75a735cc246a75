<?xml version="1.0" encoding="UTF-8"?>
<fmiModelDescription fmiVersion="3.0" modelName="tank" instantiationToken="tank">
  <CoSimulation modelIdentifier="tank" canHandleVariableCommunicationStepSize="true"/>
  <DefaultExperiment stepSize="1"/>
  <ModelVariables>
    <Float64 name="time" valueReference="0" causality="independent"/>
    <Float64 name="drain" valueReference="1" causality="input" start="0" min="0" max="1"/>
    <Float64 name="level" valueReference="2" causality="output" initial="exact" start="0"/>
    <Boolean name="pump" valueReference="3" causality="input" start="false"/>
  </ModelVariables>
  <ModelStructure>
    <Output valueReference="2" dependencies=""/>
  </ModelStructure>
</fmiModelDescription>
