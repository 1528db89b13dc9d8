{# USES_VARIABLES { _synaptic_pre } #}
{# Takes the place of Brian2's template. No synapse here has a delay, so each event goes straight to its
   synapses, in the same order, without being copied through a queue. #}
{% extends 'common_synapses.cpp' %}
{% block maincode %}
    {% set space = pathway.source.variables[pathway.eventspace_name] %}
    const int32_t* _events = {{get_array_name(space, access_data=False)}};
    const int _count = _events[{{space.size - 1}}];
    const auto& _outgoing = {{pathway.name}}.queue[0]->synapses;
    const size_t _vectorisation_idx = -1;
    {{scalar_code|autoindent}}

    for(int _event=0; _event<_count; _event++)
        for(const size_t _idx : _outgoing[_events[_event]])
        {
            const size_t _vectorisation_idx = _idx;
            {{vector_code|autoindent}}
        }
{% endblock %}
